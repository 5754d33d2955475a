-- How threatened did officials sound in each quarter, and how sure is that?
-- An uncorrected row has no interval: it carries the classifier's errors, of unknown size.
SELECT collection, period, documents, sentences, estimate, low, high, method, labelled_by, model_id
FROM series
WHERE construct = 'threat' AND grain = 'quarter'
ORDER BY collection, period
