SELECT topic_id, state, since, signal, rate, rate_before, usual_rate, people
FROM gaps
ORDER BY rank
