CREATE TABLE organizations (id, name) AS VALUES ('007', '<script>'), ('o''neil', 'O''Neil & Sons'), ('idle', 'Idle Ltd');

CREATE TABLE users (id) AS VALUES 'u1', 'u2';

CREATE TABLE organization_names (id, name) AS
SELECT id, name FROM organizations
UNION ALL SELECT 'org_' || CAST(n AS varchar), 'Company ' || CAST(n AS varchar) FROM UNNEST(sequence(1, 1199)) AS t (n)
UNION ALL VALUES ('twin_1', 'Twin'), ('twin_2', 'twin');

CREATE TABLE chat_conversations (id, deleted_at) AS VALUES
  ('c1', NULL), ('c2', NULL), ('c3', TIMESTAMP '2024-04-01 00:00:00.000000'), ('c4', NULL), ('c5', NULL);

CREATE TABLE topics (topic_id, label, hidden, accepted, merged_ids) AS
SELECT id, label, id = 9, false, CAST(ARRAY[] AS array(bigint))
FROM (VALUES (BIGINT '1', 'Invoices'), (2, 'Refunds'), (3, 'Single sign-on'), (4, 'Passkeys'), (9, NULL)) AS t (id, label);

-- 2,411 chats in the 35 days to 31 March, of which 350 are unanswered. There are more organizations than fit
-- one page of a result, and org_1200 has no name. The small model gets a thumb down for each chat about passkeys.
-- Of the small organizations, org_1 is handed over on 27 February, and org_34 on 31 March.
CREATE TABLE chat_insights (chat_id, day, organization_id, topic_id, unanswered, question_position, reply_position, model, feedback, failure, handed_over, no_reply, objected, user_id, attributes, unhelpful) AS
SELECT format('%s-%02d-%d', name, d, n), date_add('day', d, DATE '2024-02-26'), organization_id, topic_id, n <= unanswered, 1, 2,
  if(n % 2 = 0, 'large', 'small'), if(name = 'passkey', n % 2 = 0), if(name = 'passkey' AND n = 1, 'blocked'),
  name = 'invoice' AND d < 14 AND n > 10, name = 'refund' AND d = 0 AND n = 4, name = 'refund' AND d < 2 AND n = 3,
  CAST(NULL AS varchar), MAP(ARRAY['language'], ARRAY[if(n < 4, 'de', 'en')]), if(name = 'refund' AND d = 34 AND n < 3, n = 1)
FROM (VALUES
  ('invoice', '007', BIGINT '1', 0, 20, 1), ('sso', '007', 3, 0, 4, 3), ('passkey', '007', 4, 28, 8, 0),
  ('refund', 'o''neil', 2, 0, 4, 2), ('secret', 'o''neil', 9, 0, 4, 4), ('stray', NULL, NULL, 0, 1, 0)
) AS daily (name, organization_id, topic_id, first_day, chats, unanswered)
CROSS JOIN UNNEST(sequence(first_day, 34)) AS days (d)
CROSS JOIN UNNEST(sequence(1, chats)) AS chats (n)
UNION ALL
SELECT format('small-%d', n), date_add('day', n % 35, DATE '2024-02-26'), format('org_%d', n), 1, false, 1, 2, NULL, NULL, NULL,
  n IN (1, 34), false, false, NULL, NULL, NULL
FROM UNNEST(sequence(1, 1200)) AS t (n);

CREATE TABLE topics_by_day (day, organization_id, topic_id, chats, unanswered, thumbs_down, failed, handed_over, no_reply, objected, rated, judged, unhelpful) AS
SELECT day, organization_id, topic_id, count(*), count_if(unanswered), count_if(NOT feedback), count(failure),
  count_if(handed_over), count_if(no_reply), count_if(objected), count(feedback), count(unhelpful), count_if(unhelpful)
FROM chat_insights GROUP BY 1, 2, 3;

-- The job counts people, so these rates are not those of the chats.
CREATE TABLE gaps (topic_id, rank, state, since, signal, rate, rate_before, usual_rate, people, first_day, last_day) AS VALUES
  (BIGINT '1', 4, 'fixed', DATE '2024-03-11', 'handed over', 1e-3, 3e-1, 1e-2, BIGINT '1', DATE '2024-02-26', DATE '2024-03-10'),
  (2, 2, 'ongoing', DATE '2024-02-26', 'unanswered', 48e-2, NULL, 4e-2, 60, DATE '2024-02-26', DATE '2024-03-31'),
  (3, 1, 'ongoing', DATE '2024-03-04', 'unanswered', 7234e-4, 5e-1, 4e-2, 80, DATE '2024-03-04', DATE '2024-03-31'),
  (4, 3, 'new', DATE '2024-03-25', 'thumbs down', 5e-1, NULL, 1e-1, 28, DATE '2024-03-25', DATE '2024-03-31');

CREATE TABLE gap_questions (topic_id, chat_id, question, place, chats, people) AS VALUES
  (BIGINT '2', 'refund-07-1', 'Where is my refund?', 1, 70, 60), (3, 'sso-09-2', 'Why can <b>jo@example.com</b> not use Okta?', 1, 84, 80);

CREATE TABLE gap_briefs (topic_id, model, want, failure, fix) AS VALUES (BIGINT '3', 'a-model', 'Okta.', 'It declines.', 'Write a guide.');

CREATE TABLE chat_verdicts (chat_id, reason) AS VALUES ('refund-34-1', 'It did not know.');

CREATE TABLE messages (chat_id, position, day, organization_id, role, text) AS
SELECT chat_id, position, day, organization_id, role, text
FROM chat_insights CROSS JOIN UNNEST(
  ARRAY[0, 1, 2],
  ARRAY['user', 'user', 'assistant'],
  ARRAY['Hello', 'About <b>' || chat_id || '</b>: write to jo@example.com', if(unanswered, 'I don''t know.', 'Here is how.')]
) AS said (position, role, text);

CREATE TABLE rejected_rows (file, record, "column", reason) AS VALUES ('users.csv', 9, 'is_super', 'not a boolean: jo@example.com');

CREATE TABLE word_counts_global (word, count) AS VALUES ('refund', 5), ('zebra', 9), ('apple', 9);

CREATE TABLE word_counts_by_org_role (organization_id, role, word, count) AS VALUES
  ('007', 'user', 'refund', 2), ('007', 'user', 'invoice', 8), ('007', 'assistant', 'certainly', 3),
  ('o''neil', 'user', 'webhook', 4), (NULL, 'user', 'stray', 1);

-- The last week is 25 to 31 March, in which users write 100 words. In the 28 days before they write 400.
CREATE TABLE word_counts_by_day (day, role, word, count) AS VALUES
  (DATE '2024-03-31', 'user', 'invoice', 30),
  (DATE '2024-03-25', 'user', 'invoice', 10),
  (DATE '2024-03-24', 'user', 'invoice', 100),
  (DATE '2024-02-26', 'user', 'invoice', 60),
  (DATE '2024-03-31', 'assistant', 'invoice', 300),
  (DATE '2024-03-30', 'user', 'webhook', 29),
  (DATE '2024-03-10', 'user', 'webhook', 8),
  (DATE '2024-03-30', 'assistant', 'webhook', 500),
  (DATE '2024-03-31', 'user', 'passkey', 7),
  (DATE '2024-02-25', 'user', 'passkey', 500),
  (DATE '2024-03-01', 'assistant', 'passkey', 400),
  (DATE '2024-03-29', 'user', 'refund', 22),
  (DATE '2024-03-01', 'user', 'refund', 232),
  (DATE '2024-03-01', 'assistant', 'refund', 4),
  (DATE '2024-03-29', 'user', 'rare', 2),
  (DATE '2024-01-01', 'user', 'don''t', 9),
  (DATE '2024-03-31', 'assistant', 'certainly', 90),
  (DATE '2024-03-31', 'tool', 'certainly', 1),
  (DATE '2999-01-01', 'user', 'mistyped', 1);
