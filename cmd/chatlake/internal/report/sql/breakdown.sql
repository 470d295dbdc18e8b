WITH ranked AS (
  SELECT *, row_number() OVER (PARTITION BY topic_id, field ORDER BY stands_out DESC, chats DESC, value) AS place
  FROM ({{gap-breakdown}})
  -- A value that only a few people have may be their own, such as an address.
  WHERE people >= 5 AND others_percent IS NOT NULL
)
SELECT topic_id, field, substr(value, 1, 100) AS value, chats, failing, others_percent, stands_out
FROM ranked
WHERE place <= 6
ORDER BY topic_id, field, place
