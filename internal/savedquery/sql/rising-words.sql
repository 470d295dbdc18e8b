WITH newest AS (
  -- The week ends where the data does, so that an old export has one too.
  -- A day in the future is a slip, and would leave the week almost empty.
  SELECT max(day) AS last_day
  FROM word_counts_by_day
  WHERE role = 'user' AND day <= current_date
),
counts AS (
  SELECT
    word,
    sum(if(day > last_day - INTERVAL '7' DAY, count, 0)) AS this_week,
    sum(if(day > last_day - INTERVAL '7' DAY, 0, count)) AS weeks_before
  FROM word_counts_by_day CROSS JOIN newest
  WHERE role = 'user' AND day > last_day - INTERVAL '35' DAY AND day <= last_day
  GROUP BY word
),
expectations AS (
  -- What a word would count this week had it kept its share, so that a busy week lifts no word.
  SELECT
    word, this_week, weeks_before,
    CAST(weeks_before AS double) * sum(this_week) OVER () / nullif(sum(weeks_before) OVER (), 0) AS expected
  FROM counts
),
growths AS (
  -- The ones keep a new word from growing infinitely.
  SELECT word, this_week, weeks_before, expected, (this_week + 1) / (expected + 1) AS growth
  FROM expectations
)
SELECT word, this_week, weeks_before, round(growth, 1) AS growth
FROM growths
-- Among thousands of words some rise by chance, and one message can repeat a word.
WHERE this_week >= 10 AND growth >= 1.5 AND this_week - expected > 4 * sqrt(expected + 1)
ORDER BY growths.growth DESC, word
LIMIT 50
