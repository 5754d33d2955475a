SELECT
    run_id,
    collection,
    construct,
    model,
    try_cast(variant AS INTEGER) AS training_size,
    max(value) FILTER (metric = 'training_error') AS training_error,
    1 - max(value) FILTER (metric = 'accuracy') AS test_error,
    (max(value) FILTER (metric = 'true_positives'))::INTEGER AS true_positives,
    (max(value) FILTER (metric = 'false_positives'))::INTEGER AS false_positives,
    (max(value) FILTER (metric = 'test_positives'))::INTEGER AS test_positives,
    max(value) FILTER (metric = 'f1') AS f1,
    max(low) FILTER (metric = 'f1') AS low,
    max(high) FILTER (metric = 'f1') AS high
FROM results
WHERE experiment = 'paper_holdout' AND run_id IN (SELECT run_id FROM paper_numbers)
GROUP BY run_id, collection, construct, model, variant
