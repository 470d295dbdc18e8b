SELECT topic_id, label, model AS written_by, want, failure, fix
FROM gaps JOIN topics USING (topic_id) JOIN gap_briefs USING (topic_id)
WHERE want IS NOT NULL AND {{topic}}
ORDER BY rank
