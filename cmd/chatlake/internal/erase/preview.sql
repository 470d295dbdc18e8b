WITH owners AS (
  SELECT id AS chat_id, user_id, organization_id FROM chat_conversations
  UNION
  SELECT chat_id, user_id, organization_id FROM chat_records WHERE chat_id IS NOT NULL
), named AS (
  SELECT kind, id, chat_id, 0 AS own_rows
  FROM owners CROSS JOIN UNNEST(ARRAY['chat', 'user', 'organization'], ARRAY[chat_id, user_id, organization_id]) AS t (kind, id)
  UNION SELECT 'user', id, NULL, 1 FROM users
  UNION SELECT 'organization', id, NULL, 1 FROM organizations
), keyed AS (
  SELECT kind || '/' || lower(to_hex(sha256(to_utf8(id)))) AS subject, chat_id, own_rows FROM named
), lengths AS (
  SELECT chat_id, count(*) AS messages FROM messages GROUP BY chat_id
)
SELECT subject, sum(own_rows), count(keyed.chat_id), coalesce(sum(lengths.messages), 0),
  min(CAST(chats.created_at AT TIME ZONE 'UTC' AS date)), max(CAST(chats.created_at AT TIME ZONE 'UTC' AS date))
FROM keyed
LEFT JOIN chat_conversations AS chats ON chats.id = keyed.chat_id
LEFT JOIN lengths ON lengths.chat_id = keyed.chat_id
WHERE subject IN ({keys})
GROUP BY subject
