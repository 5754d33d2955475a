-- When did each collection enter and leave a crisis?
WITH weeks AS (
    SELECT *,
        row_number() OVER (PARTITION BY collection ORDER BY period)
        - row_number() OVER (PARTITION BY collection, state ORDER BY period) AS spell
    FROM regimes
    WHERE construct = 'threat' AND most_likely
)
SELECT collection, min(period) AS first_day, max(period) + 6 AS last_day,
    count(*) AS weeks_with_documents, avg(probability) AS probability, model_id
FROM weeks
WHERE state_name = 'crisis'
GROUP BY collection, spell, model_id
ORDER BY collection, first_day
