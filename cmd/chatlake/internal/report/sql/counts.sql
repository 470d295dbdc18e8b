WITH days AS (
  -- Only the newest half a million rows keep their organization, which bounds the page's size.
  SELECT day, sum(count(*)) OVER (ORDER BY day DESC) <= 500000 AS by_organization
  FROM topics_by_day
  GROUP BY day
),
cells AS (
  SELECT
    by_organization, if(by_organization, nullif(organization_id, '')) AS organization_id,
    day, topic_id, sum(chats) AS chats, sum(unanswered) AS unanswered,
    nullif(sum(thumbs_down), 0) AS thumbs_down, nullif(sum(failed), 0) AS failed, nullif(sum(rated), 0) AS rated,
    nullif(sum(handed_over), 0) AS handed_over, nullif(sum(no_reply), 0) AS no_reply, nullif(sum(objected), 0) AS objected,
    nullif(sum(judged), 0) AS judged, nullif(sum(unhelpful), 0) AS unhelpful
  FROM topics_by_day JOIN days USING (day)
  GROUP BY 1, 2, 3, 4
),
packed AS (
  -- One row for each organization, since Athena hands out only 1,000 rows a call.
  SELECT
    by_organization, organization_id,
    array_join(array_agg(rtrim(array_join(
      ARRAY[
        date_diff('day', DATE '1970-01-01', day), topic_id, chats, nullif(unanswered, 0),
        thumbs_down, failed, rated, handed_over, no_reply, objected, judged, unhelpful
      ],
      ',', ''
    ), ',')), ' ') AS cells
  FROM cells
  GROUP BY 1, 2
)
SELECT by_organization, organization_id, name, cells
FROM packed LEFT JOIN organization_names ON id = organization_id
