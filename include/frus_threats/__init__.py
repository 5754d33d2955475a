"""Measure threat in the Foreign Relations of the United States."""
