-- Which of the largest jumps from one quarter to the next might be the editors' doing?
-- A jump is suspect where the volumes behind the series change, or the number of documents does.
SELECT collection, period, mean_probability - lag(mean_probability) OVER quarters AS jump,
    lag(documents) OVER quarters AS documents_before, documents,
    volumes != lag(volumes) OVER quarters AS volumes_changed, model_id
FROM series
WHERE construct = 'threat' AND grain = 'quarter'
WINDOW quarters AS (PARTITION BY collection ORDER BY period)
QUALIFY jump IS NOT NULL
ORDER BY abs(jump) DESC
LIMIT 25
