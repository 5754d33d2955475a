SELECT
    collection, construct, model_id, sender_country, recipient_country,
    date_trunc('quarter', date)::DATE AS period,
    count(*) AS letters,
    sum(sentences)::BIGINT AS sentences,
    sum(expected) / sum(sentences) AS share
FROM exchanges JOIN document_scores USING (volume, document)
WHERE channel IS DISTINCT FROM 'talk'
GROUP BY ALL
