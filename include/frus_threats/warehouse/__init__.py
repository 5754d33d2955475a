"""Ingest, checks and publishing."""
