WITH ranked AS (
  SELECT
    organization_id, role, word, count,
    row_number() OVER (PARTITION BY organization_id, role ORDER BY count DESC, word) AS place,
    sum(count) OVER (PARTITION BY organization_id) AS size
  FROM word_counts_by_org_role
),
packed AS (
  SELECT
    organization_id, role, array_join(array_agg(word || ':' || CAST(count AS varchar) ORDER BY place), ' ') AS words,
    dense_rank() OVER (ORDER BY size DESC, organization_id) AS busiest
  FROM ranked
  WHERE place <= 10
  GROUP BY organization_id, role, size
)
SELECT organization_id, role, words
FROM packed
WHERE busiest <= 1000
ORDER BY busiest, role <> 'user', role <> 'assistant', role
