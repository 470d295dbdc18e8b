WITH chats AS (
  SELECT *, CASE
    WHEN unanswered THEN 'unanswered' WHEN handed_over THEN 'handed over' WHEN failure IS NOT NULL THEN 'failed'
    WHEN no_reply THEN 'no reply' WHEN objected THEN 'objected' WHEN NOT feedback THEN 'thumbs down'
  END AS signal
  FROM chat_insights
  WHERE topic_id IS NULL OR topic_id IN (SELECT topic_id FROM topics WHERE NOT hidden)
),
candidates AS (
  SELECT *, row_number() OVER (PARTITION BY topic_id, signal, organization_id ORDER BY day DESC, chat_id) AS turn
  FROM chats
),
ranked AS (
  -- The newest chat of each organization comes before the second of any.
  SELECT *, row_number() OVER (PARTITION BY topic_id, signal ORDER BY question_position IS NULL, turn, day DESC, chat_id) AS place
  FROM candidates
)
SELECT
  topic_id, chosen.chat_id, chosen.day, chosen.organization_id, signal,
  max(if(said.position = question_position, substr(text, 1, 2000))) AS question,
  max(if(said.position = reply_position, substr(text, 1, 2000))) AS reply
FROM messages AS said
JOIN (SELECT * FROM ranked WHERE place <= if(signal = 'unanswered', 3, 2)) AS chosen ON said.chat_id = chosen.chat_id AND said.day = chosen.day
GROUP BY 1, 2, 3, 4, 5, place
ORDER BY topic_id, signal DESC NULLS LAST, place
