SELECT collection, volume, count(*) AS documents, min(date) AS first_date, max(date) AS last_date
FROM collections JOIN documents USING (volume, document)
WHERE date IS NOT NULL
GROUP BY collection, volume
