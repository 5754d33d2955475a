-- Which officials speak or write most about threats?
-- The shares are uncorrected, and count threats that a speaker reports as well as those that they feel.
SELECT collection, side, person, mode(agency) AS usual_agency, count(DISTINCT (volume, document)) AS documents,
    count(*) AS sentences, avg(probability) AS share, model_id
FROM collections
JOIN voices USING (volume, document)
JOIN scores USING (volume, document, position)
WHERE person IS NOT NULL AND construct = 'threat'
GROUP BY collection, side, person, model_id
HAVING documents >= 10
ORDER BY collection, share DESC
