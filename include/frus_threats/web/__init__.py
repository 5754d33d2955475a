"""The workbench: pages for reading the evidence and for labelling, served inside the Airflow UI."""
