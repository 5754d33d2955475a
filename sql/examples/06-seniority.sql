-- In each government, do its head and its cabinet speak more of threats than those below them?
-- Adjusted rows compare documents of one kind and year.
SELECT collection, side, method, adjusted, documents, senior_share, other_share, effect, low, high, model_id
FROM seniority_effects
WHERE construct = 'threat' AND role = 'speaker'
ORDER BY collection, side, method, adjusted
