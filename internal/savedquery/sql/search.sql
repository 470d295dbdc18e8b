WITH found AS (
  -- In the console, put the text to find between the quotes.
  SELECT chat_id, position, day, organization_id, role, text, strpos(lower(text), lower({{text}})) AS place
  FROM messages
)
SELECT
  chat_id, day, coalesce(name, organization_id) AS organization, role,
  substr(text, greatest(place - 60, 1), 200) AS excerpt
FROM found LEFT JOIN organization_names ON id = organization_id
WHERE place > 0
ORDER BY day DESC, chat_id, position
