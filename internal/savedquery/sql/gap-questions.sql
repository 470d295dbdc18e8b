SELECT topic_id, label, state, chats, gap_questions.people, chat_id, question
FROM gaps JOIN topics USING (topic_id) JOIN gap_questions USING (topic_id)
WHERE {{topic}}
ORDER BY rank, place
