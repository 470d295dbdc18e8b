SELECT topic_id, label, state, chat_id, question
FROM gaps JOIN topics USING (topic_id) JOIN gap_questions USING (topic_id)
ORDER BY rank
