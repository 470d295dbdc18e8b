WITH chats AS (
  SELECT chat_id, day, organization_id, unanswered, feedback, failure, question_position, reply_position
  FROM chat_insights
  -- In the console, enter a topic_id from the saved query topics.
  WHERE topic_id = CAST(? AS bigint)
)
SELECT
  chats.chat_id, chats.day, coalesce(name, chats.organization_id) AS organization, unanswered, feedback, failure,
  max(if(said.position = question_position, text)) AS question,
  max(if(said.position = reply_position, text)) AS reply
FROM messages AS said
JOIN chats ON said.chat_id = chats.chat_id AND said.day = chats.day
LEFT JOIN organization_names ON id = chats.organization_id
GROUP BY 1, 2, 3, 4, 5, 6
ORDER BY unanswered OR failure IS NOT NULL OR NOT coalesce(feedback, true) DESC, 2 DESC, 1
