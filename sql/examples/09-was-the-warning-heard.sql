-- Which letters between governments carried the most warnings, and how threatened did the replies sound?
-- exchange_effects has the slope over all pairs, with its interval.
SELECT collection, date, sender_country, recipient_country, exchanges.volume, exchanges.document,
    letter.expected AS warnings, letter.share AS issued_in_letter,
    reply_document, days_to_reply, reply.share AS threat_in_reply, letter.model_id
FROM exchanges
JOIN document_scores AS letter USING (volume, document)
JOIN document_scores AS reply ON (reply.volume, reply.document) = (reply_volume, reply_document)
WHERE letter.construct = 'issued' AND reply.construct = 'threat'
QUALIFY row_number() OVER (PARTITION BY collection ORDER BY warnings DESC) <= 10
ORDER BY collection, warnings DESC
