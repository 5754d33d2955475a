# Airflow's CeleryExecutor on Postgres and Redis. See docs/operations.md.
#
#   make .env
#   docker compose up --build --scale worker=2

x-airflow: &airflow
  build: .
  restart: unless-stopped
  init: true
  volumes:
    - data:/data
  depends_on:
    redis: {condition: service_healthy}
    setup: {condition: service_completed_successfully}
  environment:
    FRUS_HOME: /data/frus
    FRUS_SOURCE: ${FRUS_SOURCE:-}
    FRUS_COLLECTIONS: ${FRUS_COLLECTIONS:-}
    FRUS_ENCODER: ${FRUS_ENCODER:-}
    FRUS_WORKERS: ${FRUS_WORKERS:-}
    FRUS_USERS: ${FRUS_USERS:-}
    FRUS_LLM_URL: ${FRUS_LLM_URL:-}
    FRUS_LLM_MODEL: ${FRUS_LLM_MODEL:-}
    FRUS_LLM_KEY: ${FRUS_LLM_KEY:-}
    GITHUB_TOKEN: ${GITHUB_TOKEN:-}
    HF_HOME: /data/hub
    AIRFLOW_HOME: /data/frus/airflow
    AIRFLOW__CORE__EXECUTOR: CeleryExecutor
    AIRFLOW__CORE__DAGS_FOLDER: /opt/frus-threats/dags
    AIRFLOW__CORE__PLUGINS_FOLDER: /opt/frus-threats/plugins
    AIRFLOW__CORE__LOAD_EXAMPLES: "false"
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS: admin:admin${FRUS_USERS:+,${FRUS_USERS}}
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: /data/frus/airflow/passwords.json
    AIRFLOW__CORE__FERNET_KEY: ${AIRFLOW_FERNET_KEY:?run make .env}
    AIRFLOW__API__SECRET_KEY: ${AIRFLOW_SECRET_KEY:?run make .env}
    AIRFLOW__API_AUTH__JWT_SECRET: ${AIRFLOW_JWT_SECRET:?run make .env}
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg://airflow:${POSTGRES_PASSWORD:?run make .env}@postgres:5432/airflow
    AIRFLOW__CELERY__RESULT_BACKEND: db+postgresql+psycopg://airflow:${POSTGRES_PASSWORD:?run make .env}@postgres:5432/airflow
    AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?run make .env}@redis:6379/0
    # A task spreads over its worker's cores by itself.
    AIRFLOW__CELERY__WORKER_CONCURRENCY: "2"
    # Longer than the longest task, or Redis would hand that task to a second worker.
    AIRFLOW__CELERY_BROKER_TRANSPORT_OPTIONS__VISIBILITY_TIMEOUT: "180000"
    # A task may queue for hours behind batches that are being scored, and must not be failed for it.
    AIRFLOW__SCHEDULER__TASK_QUEUED_TIMEOUT: "180000"
    AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT: "90"
    AIRFLOW__WORKERS__MIN_HEARTBEAT_INTERVAL: "1"

x-health: &health
  interval: 30s
  timeout: 30s
  retries: 5
  start_period: 60s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: airflow
      POSTGRES_DB: airflow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host, localhost, --username, airflow]

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?run make .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run make .env}
    healthcheck:
      <<: *health
      test: [CMD-SHELL, redis-cli ping | grep PONG]

  setup:
    <<: *airflow
    restart: "no"
    command: [sh, -c, airflow db migrate && python -m frus_threats.orchestration.logins]
    depends_on:
      postgres: {condition: service_healthy}

  api-server:
    <<: *airflow
    command: [airflow, api-server]
    ports:
      - 127.0.0.1:${FRUS_PORT:-8080}:8080
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://localhost:8080/api/v2/monitor/health')"]

  # Task logs are on the shared volume, so nothing needs to serve them.
  scheduler:
    <<: *airflow
    command: [airflow, scheduler, --skip-serve-logs]
    healthcheck:
      <<: *health
      test: [CMD, airflow, jobs, check, --job-type, SchedulerJob, --local]

  dag-processor:
    <<: *airflow
    command: [airflow, dag-processor]
    healthcheck:
      <<: *health
      test: [CMD, airflow, jobs, check, --job-type, DagProcessorJob, --local]

  worker:
    <<: *airflow
    # The pid file stays out of the shared volume, where workers would find each other's.
    command: [airflow, celery, worker, --skip-serve-logs, --pid, /tmp/worker.pid]
    deploy:
      replicas: 2
    healthcheck:
      <<: *health
      test:
        - CMD-SHELL
        - celery --app airflow.providers.celery.executors.celery_executor.app inspect ping --destination "celery@$$(hostname)"

volumes:
  data:
  postgres:
