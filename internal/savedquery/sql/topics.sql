SELECT
  topic_id, label, sum(chats) AS chats, sum(unanswered) AS unanswered,
  round(1e2 * sum(unanswered) / sum(chats), 1) AS percent,
  sum(handed_over) AS handed_over, sum(no_reply) AS no_reply, sum(objected) AS objected,
  sum(thumbs_down) AS thumbs_down, sum(failed) AS failed, sum(judged) AS judged, sum(unhelpful) AS unhelpful
FROM topics_by_day JOIN topics USING (topic_id)
WHERE NOT hidden AND {{org}}
GROUP BY topic_id, label
ORDER BY 3 DESC, topic_id
