-- Which officials write most about threats?
-- The shares are uncorrected, and count threats that a writer reports as well as those that they feel.
SELECT collection, person, mode(office) AS usual_office, count(*) AS documents,
    sum(expected) / sum(sentences) AS share, model_id
FROM collections
JOIN documents USING (volume, document)
JOIN correspondents USING (volume, document)
JOIN document_scores USING (volume, document)
WHERE role = 'sender' AND person IS NOT NULL AND construct = 'threat' AND kind NOT IN ('conversation', 'meeting')
GROUP BY collection, person, model_id
HAVING count(*) >= 10
ORDER BY collection, share DESC
