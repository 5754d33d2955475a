SELECT
    collection,
    count(DISTINCT volume) AS volumes,
    count(*) AS documents,
    coalesce(sum(counted.sentences), 0)::BIGINT AS sentences,
    min(date) AS first_date,
    max(date) AS last_date
FROM collections
JOIN documents USING (volume, document)
LEFT JOIN (
    SELECT volume, document, count(*) AS sentences FROM sentences WHERE in_frame GROUP BY ALL
) AS counted USING (volume, document)
GROUP BY collection
