SELECT
    collection,
    grain,
    if(
        grain = 'week' AND date_precision = 'month' OR grain != 'year' AND date_precision = 'year',
        NULL,
        date_trunc(grain, date)::DATE
    ) AS period,
    count(*) AS documents,
    count(*) FILTER (redacted.redactions > 0) AS redacted_documents,
    count(*) FILTER (withheld) AS withheld_documents,
    coalesce(sum(redacted.redactions), 0)::BIGINT AS redactions,
    coalesce(sum(lines), 0) AS lines,
    coalesce(sum(pages), 0) AS pages,
    coalesce(sum(counted.sentences), 0)::BIGINT AS sentences,
    coalesce(sum(counted.redacted_sentences), 0)::BIGINT AS redacted_sentences
FROM collections
JOIN documents USING (volume, document)
LEFT JOIN redactions AS redacted USING (volume, document)
LEFT JOIN (
    SELECT
        volume,
        document,
        count(*) AS sentences,
        count(*) FILTER (contains(text, 'not declassified')) AS redacted_sentences
    FROM sentences WHERE in_frame GROUP BY ALL
) AS counted USING (volume, document)
CROSS JOIN (VALUES ('week'), ('month'), ('quarter'), ('year')) AS grains (grain)
GROUP BY ALL
