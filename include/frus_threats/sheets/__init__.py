"""Spreadsheets in and out: CSV, TSV and xlsx as people save them, and cells that stay text."""

from frus_threats.sheets.reading import Row, Table, holds_table, read_sheet, read_table
from frus_threats.sheets.writing import csv_file, safe_cell, write_csv, write_sheet

__all__ = [
    "Row",
    "Table",
    "csv_file",
    "holds_table",
    "read_sheet",
    "read_table",
    "safe_cell",
    "write_csv",
    "write_sheet",
]
