SELECT topic_id, label
FROM topics
WHERE NOT hidden
