WITH ranked AS (
  SELECT role, word, sum(count) AS times, row_number() OVER (PARTITION BY role ORDER BY sum(count) DESC, word) AS place
  FROM word_counts_by_day
  GROUP BY role, word
)
SELECT role, array_join(array_agg(word || ':' || CAST(times AS varchar) ORDER BY place), ' ') AS words
FROM ranked
WHERE place <= 10
GROUP BY role
ORDER BY role <> 'user', role <> 'assistant', role
