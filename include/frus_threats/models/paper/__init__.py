"""Katagiri and Min (2013): their two models, and every experiment of the paper."""
