-- Which letters and turns between adversaries carried the most warnings, and how threatened did the replies sound?
-- exchange_effects has the slope over all pairs, with its interval.
SELECT exchanges.collection, channel, date, sender_country, recipient_country, exchanges.volume, exchanges.document,
    exchanges.position, said.share * said.sentences AS warnings, said.share AS issued,
    reply_document, days_to_reply, reply.share AS threat_in_reply, said.model_id
FROM exchanges
JOIN exchange_scores AS said USING (collection, volume, document, position)
JOIN exchange_scores AS reply
    ON (reply.collection, reply.volume, reply.document, reply.position)
    = (exchanges.collection, reply_volume, reply_document, reply_position)
WHERE adversaries AND said.construct = 'issued' AND reply.construct = 'threat'
QUALIFY row_number() OVER (PARTITION BY exchanges.collection ORDER BY warnings DESC) <= 10
ORDER BY exchanges.collection, warnings DESC
