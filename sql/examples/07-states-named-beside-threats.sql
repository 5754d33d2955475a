-- Which states and blocs are named in the sentences that show a threat?
-- A mention does not show who is feared: the victim is named too.
SELECT actor, sum(sentences) AS sentences, sum(flagged) AS flagged, sum(expected) / sum(sentences) AS share, model_id
FROM mention_scores
WHERE construct = 'threat'
GROUP BY actor, model_id
ORDER BY flagged DESC, actor
LIMIT 25
