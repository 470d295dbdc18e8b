SELECT count(*) AS chats
FROM chat_conversations
WHERE deleted_at IS NOT NULL
