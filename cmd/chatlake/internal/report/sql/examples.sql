WITH chats AS (
  SELECT *, {{signals}} AS signals
  FROM chat_insights
  WHERE topic_id IS NULL OR topic_id IN (SELECT topic_id FROM topics WHERE NOT hidden)
),
kinds AS (
  SELECT
    chats.topic_id, chat_id, day, organization_id, question_position, reply_position,
    coalesce(gaps.signal, element_at(signals, 1)) AS signal, if(gaps.signal IS NULL, 2, 100) AS allowed
  FROM chats LEFT JOIN gaps
    ON gaps.topic_id = chats.topic_id AND contains(signals, gaps.signal) AND day BETWEEN first_day AND last_day
),
candidates AS (
  SELECT *, row_number() OVER (PARTITION BY topic_id, signal, allowed, organization_id ORDER BY day DESC, chat_id) AS turn
  FROM kinds
),
ranked AS (
  -- The newest chat of each organization comes before the second of any.
  SELECT *, row_number() OVER (PARTITION BY topic_id, signal, allowed ORDER BY question_position IS NULL, turn, day DESC, chat_id) AS place
  FROM candidates
),
chosen AS (
  -- The limit bounds the page's size, and shortens every topic's share alike.
  SELECT *
  FROM ranked
  WHERE place <= allowed
  ORDER BY 1e0 * (place - 1) / allowed, allowed DESC, signal IS NULL, topic_id, chat_id
  LIMIT 2500
)
SELECT
  topic_id, chosen.chat_id, chosen.day, chosen.organization_id, signal,
  max(if(said.position = question_position, substr(text, 1, 2000))) AS question,
  max(if(said.position = reply_position, substr(text, 1, 2000))) AS reply,
  max(reason) AS reason
FROM messages AS said
JOIN chosen ON said.chat_id = chosen.chat_id AND said.day = chosen.day
LEFT JOIN chat_verdicts ON chat_verdicts.chat_id = chosen.chat_id
GROUP BY 1, 2, 3, 4, 5, allowed, place
ORDER BY topic_id, allowed DESC, signal DESC NULLS LAST, place
