WITH chosen AS (
  -- A gap affects an organization that had chats with its signal while it was open.
  SELECT gaps.topic_id
  FROM gaps LEFT JOIN topics_by_day AS counts
    ON counts.topic_id = gaps.topic_id
    AND day BETWEEN first_day AND last_day
    AND 0 < CASE signal
      WHEN 'unanswered' THEN unanswered WHEN 'handed over' THEN handed_over WHEN 'no reply' THEN no_reply
      WHEN 'objected' THEN objected WHEN 'thumbs down' THEN thumbs_down WHEN 'failed' THEN failed WHEN 'unhelpful' THEN unhelpful
    END
  WHERE {{org}}
)
SELECT
  topic_id, label, state, since, signal,
  round(100 * rate, 1) AS percent, round(100 * rate_before, 1) AS before, round(100 * usual_rate, 1) AS usual, people
FROM gaps JOIN topics USING (topic_id)
WHERE topic_id IN (SELECT topic_id FROM chosen)
ORDER BY rank
