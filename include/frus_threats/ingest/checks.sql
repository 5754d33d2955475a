-- One row of measures for each volume. checks.py says what each may be.
WITH by_document AS (
    SELECT volume, document, count(*) AS sentences FROM sentences GROUP BY ALL
),
of_documents AS (
    SELECT
        volume,
        count(*) - count(DISTINCT document) AS repeated_ids,
        count(*) FILTER (coalesce(document, '') = '' OR kind IS NULL OR ordinal IS NULL) AS missing_fields,
        avg((coalesce(documents.title, '') = '')::INT) AS untitled_documents,
        avg((date IS NULL)::INT) FILTER (kind != 'editorial_note') AS undated_documents,
        avg((year(date) NOT BETWEEN first_year - 2 AND last_year + 2)::INT) AS dates_outside_volume,
        -- The reader counts these and does not use them. A few among a handful of documents are only misprints.
        any_value(bad_dates) / greatest(count(*), 10) AS dates_of_another_age,
        avg((by_document.sentences IS NULL)::INT) FILTER (kind != 'editorial_note') AS empty_documents
    FROM documents
    JOIN volumes USING (volume)
    LEFT JOIN by_document USING (volume, document)
    GROUP BY volume
),
of_sentences AS (
    SELECT
        volume,
        count(*) - count(DISTINCT (document, position)) AS repeated_positions,
        count(*) FILTER (coalesce(text, '') = '' OR fingerprint IS NULL) AS empty_sentences,
        avg(regexp_matches(text, '</?[A-Za-z][\w:]*( [^<>]*)?/?>|&(amp|lt|gt|quot|#x?\w+);')::INT) AS markup_in_text,
        avg((strlen(text) > 1000)::INT) AS long_sentences,
        avg((strlen(text) < 10)::INT) AS short_sentences
    FROM sentences
    GROUP BY volume
)
SELECT volume, bad_dates AS impossible_dates, of_documents.* EXCLUDE (volume), of_sentences.* EXCLUDE (volume)
FROM volumes
LEFT JOIN of_documents USING (volume)
LEFT JOIN of_sentences USING (volume)
