FROM python:3.14-slim

WORKDIR /opt/frus-threats
COPY . .
# hmmlearn has no wheel for this Python.
RUN apt-get update && apt-get install --yes --no-install-recommends g++ && rm -r /var/lib/apt/lists
RUN pip install --no-cache-dir --constraint requirements.txt '.[cluster]' \
    && useradd --create-home frus \
    && install --directory --owner frus --mode 700 /data
USER frus
