SELECT topic_id, substr(question, 1, 2000) AS question
FROM gap_questions
