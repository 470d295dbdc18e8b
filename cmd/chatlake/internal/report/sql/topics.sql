SELECT topic_id, label, accepted, array_join(merged_ids, ' ') AS merged_ids
FROM topics
WHERE NOT hidden
