"""This Airflow DAG catches up once a writer has let go of `frus.duckdb`, or the file was deleted or edited."""

from frus_threats.orchestration.tasks import frus_dag, publish

with frus_dag("publish_database", "Publishes whatever frus.duckdb lacks.", __doc__, "*/10 * * * *"):
    publish()
