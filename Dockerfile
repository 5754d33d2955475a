FROM python:3.12-slim

WORKDIR /opt/frus-threats
COPY . .
RUN pip install --no-cache-dir --constraint requirements.txt '.[cluster]' \
    && useradd --create-home frus \
    && install --directory --owner frus --mode 700 /data
USER frus
