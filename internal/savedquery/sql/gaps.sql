WITH counts AS (
  SELECT topic_id, sum(chats) AS chats, sum(unanswered) AS unanswered, sum(thumbs_down) AS thumbs_down, sum(failed) AS failed
  FROM topics_by_day
  WHERE {{org}}
  GROUP BY topic_id
),
rates AS (
  SELECT *, CAST(sum(hits) OVER (PARTITION BY signal) AS double) / sum(chats) OVER (PARTITION BY signal) AS usual
  FROM counts
  CROSS JOIN UNNEST(ARRAY['unanswered', 'thumbs down', 'failed'], ARRAY[unanswered, thumbs_down, failed])
    WITH ORDINALITY AS signals (signal, hits, precedence)
),
excesses AS (
  -- Three standard deviations allow for chance.
  SELECT *, hits - chats * usual - 3 * sqrt(chats * usual * (1 - usual) + 1) AS excess
  FROM rates
),
ranked AS (
  SELECT *, row_number() OVER (PARTITION BY topic_id ORDER BY excess DESC, precedence) AS place
  FROM excesses
)
SELECT
  topic_id, label, chats, unanswered, signal,
  round(1e2 * hits / chats, 1) AS percent, round(100 * usual, 1) AS usual_percent
FROM ranked JOIN topics USING (topic_id)
WHERE place = 1 AND excess > 0 AND NOT hidden
ORDER BY excess DESC, topic_id
