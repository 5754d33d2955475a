WITH errors AS (
    SELECT
        collection, construct, model_id,
        count(*) AS weeks,
        sqrt(weighted_avg((forecast - observed) ** 2, sentences)) AS forecast,
        sqrt(weighted_avg((last_period - observed) ** 2, sentences)) AS last_period,
        sqrt(weighted_avg((earlier_mean - observed) ** 2, sentences)) AS earlier_mean,
        sqrt(weighted_avg((recent_mean - observed) ** 2, sentences)) AS recent_mean
    FROM forecasts
    GROUP BY collection, construct, model_id
)
SELECT *, 1 - (forecast / nullif(least(last_period, earlier_mean, recent_mean), 0)) ** 2 AS skill
FROM errors
