SELECT topic_id, model, want, failure, fix
FROM gap_briefs
WHERE want IS NOT NULL
