SELECT topic_id, chats, substr(question, 1, 2000) AS question
FROM gap_questions
ORDER BY topic_id, place
