"""Prints the figures of docs/effects.md and docs/regimes.md from a home that holds the built-in collections.

    FRUS_HOME=... python benchmarks/findings.py

The crises are named here only, after the fact. No model is given their dates.
"""

from frus_threats.settings import SQL
from frus_threats.store import Store

CRISES = """(VALUES
    ('berlin', DATE '1958-11-01', DATE '1959-03-31'),
    ('china', DATE '1955-01-01', DATE '1955-04-30'),
    ('china', DATE '1958-08-01', DATE '1958-10-31'),
    ('kennedy-khrushchev', DATE '1962-10-22', DATE '1962-10-31')
) AS crises(collection, first_day, last_day)"""
WITH_INTERVAL = "printf('%.3f [%.3f, %.3f]', value, low, high)"

FINDINGS = {
    "Model": "SELECT model_id FROM model_in_use",
    "Corrected periods on Berlin: mean width of the intervals, in points": """
        SELECT construct, grain, count(*) AS periods, count(low) AS corrected, 100 * avg(high - low) AS width,
            100 * avg(labels_only_high - labels_only_low) AS labels_alone, 100 - 100 * width / labels_alone AS pct_less
        FROM series WHERE collection = 'berlin' GROUP BY ALL HAVING corrected > 0 ORDER BY construct DESC, grain""",
    "Regimes of threat": """
        SELECT collection, state_name, 100 * state_share AS pct, count(*) FILTER (most_likely) AS weeks
        FROM regimes WHERE construct = 'threat' GROUP BY ALL ORDER BY collection, pct""",
    "Regimes in the named crises: weeks by most likely state": f"""
        SELECT collection, first_day, last_day, construct, histogram(state_name) AS weeks
        FROM {CRISES} JOIN regimes USING (collection)
        WHERE most_likely AND period BETWEEN first_day - 3 AND last_day - 2 AND construct IN ('threat', 'danger')
        GROUP BY ALL ORDER BY construct DESC, collection, first_day""",
    "Mean probabilities in the named crises and outside them": f"""
        SELECT collection, first_day, 100 * sum(mass) FILTER (inside) / sum(sentences) FILTER (inside) AS pct_inside,
            100 * sum(mass) FILTER (NOT inside) / sum(sentences) FILTER (NOT inside) AS pct_outside
        FROM (SELECT *, mean_probability * sentences AS mass, period BETWEEN first_day - 3 AND last_day - 2 AS inside
              FROM {CRISES} JOIN series USING (collection))
        WHERE grain = 'week' AND construct = 'threat' GROUP BY ALL ORDER BY ALL""",
    "Spells of crisis": (SQL / "examples" / "02-crisis-spells.sql").read_text(encoding="utf-8"),
    "Forecasts of threat: root mean squared error": """
        SELECT * EXCLUDE (construct, model_id) FROM forecast_errors WHERE construct = 'threat' ORDER BY collection""",
    "Threat in the words of senior officials, minus that of their side's others, in points": """
        SELECT collection, side, method, adjusted, documents,
            100 * effect AS effect, 100 * low AS low, 100 * high AS high
        FROM seniority_effects WHERE construct = 'threat' AND role = 'speaker' ORDER BY ALL""",
    "The SVM with covariates: F1": f"""
        PIVOT (SELECT collection, construct, variant, {WITH_INTERVAL} AS f1
               FROM latest_results WHERE experiment = 'covariates' AND metric = 'f1')
        ON variant USING first(f1) ORDER BY construct DESC""",
    "Whole memos: F1": f"""
        PIVOT (SELECT variant, model, construct, {WITH_INTERVAL} AS f1
               FROM latest_results WHERE experiment = 'memos' AND metric = 'f1')
        ON construct USING first(f1) ORDER BY variant, model""",
    "Perceived threat in a reply on issued threat just before, between adversaries": """
        SELECT collection, channel, replier, adjusted, method, pairs, slope, low, high FROM exchange_effects
        WHERE construct = 'threat' ORDER BY ALL""",
}

if __name__ == "__main__":
    with Store().connect() as files:
        for title, query in FINDINGS.items():
            print(f"\n{title}\n{files.sql(query).df().to_string(index=False, float_format='{:.3f}'.format)}")
