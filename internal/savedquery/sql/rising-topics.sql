WITH days AS (
  -- The week ends where the data does. A day in the future is a slip, and would leave the week almost empty.
  SELECT topic_id, chats, date_diff('day', day, max(day) OVER ()) AS age, max(day) OVER () AS last_day
  FROM topics_by_day
  WHERE day <= current_date AND {{org}}
),
counts AS (
  SELECT topic_id, last_day, sum(if(age < 7, chats, 0)) AS this_week, sum(chats) AS both_periods
  FROM days
  WHERE age < 35
  GROUP BY topic_id, last_day
),
shares AS (
  SELECT *, CAST(sum(this_week) OVER () AS double) / sum(both_periods) OVER () AS share
  FROM counts
),
excesses AS (
  -- Three standard deviations allow for chance.
  SELECT *, this_week - both_periods * share - 3 * sqrt(both_periods * share * (1 - share) + 1) AS excess
  FROM shares
)
SELECT
  topic_id, label, this_week, both_periods - this_week AS weeks_before,
  round((both_periods - this_week) * share / (1 - share), 1) AS usual, last_day AS week_ending
FROM excesses JOIN topics USING (topic_id)
WHERE excess > 0 AND NOT hidden
ORDER BY excess DESC, topic_id
