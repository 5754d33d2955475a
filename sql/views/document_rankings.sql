WITH shrunk AS (
    SELECT
        collection, construct, model_id, volume, document, sentences, expected,
        (expected + 20 * sum(expected) OVER whole / sum(sentences) OVER whole) / (sentences + 20) AS score
    FROM collections JOIN document_scores USING (volume, document)
    WINDOW whole AS (PARTITION BY collection, construct)
)
SELECT *, rank() OVER (PARTITION BY collection, construct ORDER BY score DESC) AS rank
FROM shrunk
