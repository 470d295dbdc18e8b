SELECT topic_id, label, area
FROM topics
WHERE NOT hidden
