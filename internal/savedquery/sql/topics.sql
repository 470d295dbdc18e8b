SELECT
  topic_id, label, area, sum(chats) AS chats, sum(unanswered) AS unanswered,
  round(1e2 * sum(unanswered) / sum(chats), 1) AS percent
FROM topics_by_day JOIN topics USING (topic_id)
WHERE NOT hidden AND {{org}}
GROUP BY topic_id, label, area
ORDER BY 4 DESC, topic_id
