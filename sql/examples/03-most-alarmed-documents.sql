-- Which documents should a historian of each collection read first?
SELECT collection, rank, date, title, sentences, expected AS threat_sentences, url, model_id
FROM document_rankings JOIN documents USING (volume, document)
WHERE construct = 'threat' AND rank <= 10
ORDER BY collection, rank, volume, document
