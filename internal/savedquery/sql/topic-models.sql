SELECT
  topic_id, label, model, count(*) AS chats,
  count_if(unanswered) AS unanswered, count_if(handed_over) AS handed_over, count_if(no_reply) AS no_reply,
  count_if(objected) AS objected, count_if(NOT feedback) AS thumbs_down, count(failure) AS failed
FROM chat_insights JOIN topics USING (topic_id)
WHERE {{org}} AND NOT hidden
GROUP BY 1, 2, 3
ORDER BY sum(count(*)) OVER (PARTITION BY topic_id) DESC, topic_id, model
