"""The one corner of the package that imports Airflow, apart from the pages."""
