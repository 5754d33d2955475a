SELECT *
FROM results
QUALIFY rank() OVER (PARTITION BY experiment, collection, construct ORDER BY finished_at DESC, run_id) = 1
