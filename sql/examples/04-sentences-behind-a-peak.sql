-- What was said in each collection's most threatened week?
-- Weeks of fewer than three documents are passed over, since one memo can fill them.
WITH peaks AS (
    SELECT collection, arg_max(period, mean_probability) AS week
    FROM series
    WHERE construct = 'threat' AND grain = 'week' AND documents >= 3
    GROUP BY collection
), evidence AS (
    SELECT collection, date, volume, document, position, probability, url
    FROM peaks
    JOIN collections USING (collection)
    JOIN documents USING (volume, document)
    JOIN scores USING (volume, document)
    WHERE construct = 'threat' AND predicted AND date BETWEEN week AND week + 6
    QUALIFY row_number() OVER (PARTITION BY collection ORDER BY probability DESC, volume, document, position) <= 10
)
SELECT collection, date, probability, text, url
FROM evidence JOIN sentences USING (volume, document, position)
ORDER BY collection, probability DESC
