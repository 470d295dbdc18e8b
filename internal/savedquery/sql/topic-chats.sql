WITH chats AS (
  SELECT chat_id, day, organization_id, unanswered, handed_over, no_reply, objected, feedback, failure, question_position, reply_position
  FROM chat_insights
  -- In the console, enter a topic_id from the saved query topics.
  WHERE topic_id = CAST(? AS bigint)
)
SELECT
  chats.chat_id, chats.day, coalesce(name, chats.organization_id) AS organization,
  unanswered, handed_over, no_reply, objected, feedback, failure,
  max(if(said.position = question_position, text)) AS question,
  max(if(said.position = reply_position, text)) AS reply
FROM messages AS said
JOIN chats ON said.chat_id = chats.chat_id AND said.day = chats.day
LEFT JOIN organization_names ON id = chats.organization_id
GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9
ORDER BY unanswered OR handed_over OR no_reply OR objected OR failure IS NOT NULL OR NOT coalesce(feedback, true) DESC, 2 DESC, 1
