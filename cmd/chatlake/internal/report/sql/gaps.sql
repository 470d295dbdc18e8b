SELECT topic_id, state, since, signal, rate, rate_before, usual_rate, people, first_day, last_day
FROM gaps
ORDER BY rank
