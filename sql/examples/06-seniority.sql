-- Do heads of government and cabinet members write more about threats than those below them?
-- The classifier's errors cannot bias the corrected rows. Adjusted ones compare documents of one kind and year.
SELECT collection, method, adjusted, documents, senior_share, other_share, effect, low, high, model_id
FROM seniority_effects
WHERE construct = 'threat' AND role = 'sender'
ORDER BY collection, method, adjusted
