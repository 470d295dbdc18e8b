SELECT position, role, text
FROM messages
-- In the console, enter the chat's id in single quotes.
WHERE chat_id = ?
ORDER BY position
