-- Which states and blocs are named in the sentences that show a threat?
-- A mention does not show who is feared: the victim is named too.
SELECT actor, count(*) AS sentences, count(*) FILTER (predicted) AS flagged, avg(probability) AS share, model_id
FROM mentions
JOIN scores USING (volume, document, position)
WHERE construct = 'threat'
GROUP BY actor, model_id
ORDER BY flagged DESC, actor
LIMIT 25
