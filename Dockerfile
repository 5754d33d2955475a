FROM python:3.12-slim

WORKDIR /opt/frus-threats
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home frus \
    && install --directory --owner frus --mode 700 /data
USER frus
