FROM python:3.14-slim

# hmmlearn has no wheel for this Python. The compiler also brings libgomp, which GPBoost needs.
RUN apt-get update && apt-get install --yes --no-install-recommends g++ && rm -r /var/lib/apt/lists
WORKDIR /opt/frus-threats
# To fine-tune in the container, build with: --build-arg EXTRAS="--extra cluster --extra train"
ARG EXTRAS="--extra cluster"
COPY pyproject.toml requirements.txt ./
RUN pip install --no-cache-dir --constraint requirements.txt uv \
    && uv pip install --system --no-cache --constraint requirements.txt --requirements pyproject.toml $EXTRAS \
    && useradd --create-home frus \
    && install --directory --owner frus --mode 700 /data
COPY . .
RUN uv pip install --system --no-cache --no-deps .
USER frus
