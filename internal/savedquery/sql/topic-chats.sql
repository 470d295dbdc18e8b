WITH chats AS (
  SELECT *, {{signals}} AS signals
  FROM chat_insights
  -- In the console, enter a topic_id from the saved query topics, or 0 for the chats that have no topic.
  WHERE coalesce(topic_id, 0) = CAST(? AS bigint) AND {{org}} AND {{from}} AND {{to}}
)
SELECT
  chats.chat_id, chats.day, coalesce(name, chats.organization_id) AS organization, array_join(signals, ', ') AS signals,
  max(if(said.position = question_position, text)) AS question,
  max(if(said.position = reply_position, text)) AS reply,
  max(reason) AS model_written_verdict
FROM messages AS said
JOIN chats ON said.chat_id = chats.chat_id AND said.day = chats.day
LEFT JOIN organization_names ON id = chats.organization_id
LEFT JOIN chat_verdicts ON chat_verdicts.chat_id = chats.chat_id
WHERE {{outcome}}
GROUP BY 1, 2, 3, 4
ORDER BY signals = '', 2 DESC, 1
