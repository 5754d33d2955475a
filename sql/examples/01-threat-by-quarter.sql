-- How threatened did officials sound in each quarter, and how sure is that?
-- A borrowed row has few labels of its own: its interval rests on how the classifier errs elsewhere.
SELECT collection, period, documents, sentences, estimate, low, high, method, labelled_by, model_id
FROM series
WHERE construct = 'threat' AND grain = 'quarter'
ORDER BY collection, period
