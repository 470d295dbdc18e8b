-- The days that the saved query rising-words compares.
SELECT day, sum(count) AS times
FROM word_counts_by_day
WHERE role = 'user' AND day <= current_date
GROUP BY day
ORDER BY day DESC
LIMIT 35
