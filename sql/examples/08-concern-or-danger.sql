-- In which years did concern harden into fear of force?
-- Both shares are taken uncorrected, so that their ratio compares like with like.
SELECT collection, year(period) AS year, threat.sentences,
    threat.mean_probability AS threat, danger.mean_probability AS danger,
    danger.mean_probability / threat.mean_probability AS danger_among_threats, threat.model_id
FROM series AS threat JOIN series AS danger USING (collection, grain, period)
WHERE grain = 'year' AND threat.construct = 'threat' AND danger.construct = 'danger'
ORDER BY collection, year
