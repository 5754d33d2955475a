"""Measurements made from the scores: series, regimes, effects, memos and exchanges."""
