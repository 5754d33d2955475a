-- A place is live only while its volume's text is the one it was found in; the label itself always is.
SELECT
    given.volume,
    coalesce(place.document, given.given_document) AS document,
    given.fingerprint,
    place.position,
    given.* EXCLUDE (volume, given_document, fingerprint, codebook_version, superseded),
    given.given_document,
    given.codebook_version,
    given.superseded
FROM given_labels AS given
LEFT JOIN label_places AS place USING (volume, given_document, fingerprint)
