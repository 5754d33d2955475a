SELECT paper_predictions.*, url
FROM paper_predictions
LEFT JOIN documents USING (volume, document)
WHERE predicted <> (value = 1)
