WITH chats AS (
  SELECT
    topic_id, rank, coalesce(user_id, chat_id) AS person,
    contains({{signals}}, signal) AS fails,
    map_concat(coalesce(attributes, MAP()), MAP(ARRAY['model', 'organization'], ARRAY[model, coalesce(name, organization_id)])) AS fields
  FROM gaps JOIN chat_insights USING (topic_id) LEFT JOIN organization_names ON id = organization_id
  WHERE day BETWEEN first_day AND last_day AND {{topic}}
    AND CASE signal WHEN 'thumbs down' THEN feedback IS NOT NULL WHEN 'unhelpful' THEN unhelpful IS NOT NULL ELSE true END
),
totals AS (
  SELECT topic_id, rank, count(*) AS all_chats, count_if(fails) AS all_failing, 1e0 * count_if(fails) / count(*) AS rate
  FROM chats
  GROUP BY 1, 2
),
counts AS (
  SELECT topic_id, field, value, count(*) AS chats, count_if(fails) AS failing, count(DISTINCT person) AS people
  FROM chats CROSS JOIN UNNEST(fields) AS pairs (field, value)
  WHERE value IS NOT NULL
  GROUP BY 1, 2, 3
),
rates AS (
  SELECT *, 1e0 * failing / chats AS own, 1e0 * (all_failing - failing) / nullif(all_chats - chats, 0) AS others
  FROM counts JOIN totals USING (topic_id)
),
scores AS (
  -- Standard errors between the two rates. One person's chats fail together, so they count as one.
  SELECT *, (own - others) / nullif(sqrt(rate * (1 - rate) * (1e0 / people + 1e0 / nullif(all_chats - chats, 0))), 0) AS score
  FROM rates
)
SELECT
  topic_id, label, field, value, chats, people, failing, round(100 * own, 1) AS percent, round(100 * others, 1) AS others_percent,
  coalesce(score >= 3.5, false) AS stands_out
FROM scores JOIN topics USING (topic_id)
ORDER BY rank, 10 DESC, field, failing DESC, chats DESC, value
