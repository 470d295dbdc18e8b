SELECT "file", "record", "column", "reason", count(*) OVER () AS total
FROM rejected_rows
ORDER BY 1, 2
LIMIT 20
