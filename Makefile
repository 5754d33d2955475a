PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALL = $(BIN)/uv pip install --compile-bytecode --python $(BIN)/python --constraint requirements.txt --editable

.PHONY: demo run up test lint pytest setup setup-train setup-test model docs images lock volumes bench test-cluster test-fab

demo: setup ## Everything, on an invented corpus, with no network
	$(BIN)/frus-threats --demo run

run: setup ## Everything, on FRUS. Pass options as in: make run ARGS=--quick
	$(BIN)/frus-threats run $(ARGS)

up: setup ## Airflow and the workbench
	$(BIN)/frus-threats up $(ARGS)

test: lint pytest

lint: setup-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

# The tests start hundreds of processes. With PYTHONDONTWRITEBYTECODE set, each would compile the package anew.
pytest: setup-test
	$(BIN)/python -m compileall -q include
	$(BIN)/pytest --numprocesses 2 --dist loadgroup $(ARGS)

test-cluster: setup-test ## The compose file's services as local processes. Needs Debian and root
	tests/cluster/install.sh
	$(BIN)/pytest tests/cluster --slow

# Its own environment, since this auth manager needs older libraries than requirements.txt pins.
test-fab: setup ## The workbench under Airflow's FAB auth manager
	$(BIN)/uv venv --allow-existing --python $(BIN)/python build/fab
	$(BIN)/uv pip install --python build/fab/bin/python --editable '.[test]' apache-airflow-providers-fab
	build/fab/bin/pytest tests/web/test_logins.py --slow -k fab

volumes: setup ## The real volumes that tests and benchmarks read, from FRUS_SOURCE. For the tests only: ARGS=--tested
	$(BIN)/python tests/real_volumes.py $(ARGS)

bench: setup-test ## All timings, after `make volumes`. It writes docs/benchmarks.md, takes about an hour, and resumes
	$(BIN)/python benchmarks/timing $(ARGS)

model: setup-train ## Rebuild include/model/ from the default labels and the public base. Takes hours, and resumes
	FRUS_HOME=build/model $(BIN)/python -m frus_threats.models.shipped.rebuild

docs: setup
	$(BIN)/python -m frus_threats.tables.dictionary > docs/data-dictionary.md

images: setup ## The figures in docs/images, from the scored home in FRUS_HOME
	$(BIN)/frus-threats figure docs/images/ultimatum.png --collection berlin --perceiver "United States" \
		--source "Soviet Union" --from 1958 --to 1959-03 --event "1958-11-10=Khrushchev's speech on Berlin" --compare
	$(BIN)/frus-threats figure docs/images/agencies.png --collection china --from 1954-09 --to 1958 \
		--where "side = 'United States'" --by agency --compare --against State
	$(BIN)/frus-threats figure docs/images/fears.png --collection china --who-fears-whom --event "1958-08-23=Quemoy shelled"
	$(BIN)/frus-threats figure docs/images/berlin.png --collection berlin --perceiver "United States" \
		--source "Soviet Union" --to 1968 --grain quarter --event "1958-11-10=Khrushchev's speech" \
		--event "1961-08-13=Berlin Wall" --event "1968-08-20=Prague invaded"

# torch pins its own CUDA libraries, and its CPU build must not be made to fetch them.
lock: ## Pin the versions that pyproject.toml allows
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.14 \
		--no-annotate --no-header --quiet --output-file requirements.txt
	sed -i.bak -E '/^(nvidia-|cuda-|triton)/d' requirements.txt && rm requirements.txt.bak

setup: .venv/installed
setup-train: .venv/installed-train ## Also PyTorch, to fine-tune the encoder
setup-test: .venv/installed-test

# ONNX Runtime has no build for other systems, and Airflow does not run on Windows.
.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info[:2] != (3, 14))' || { echo "Needs Python 3.14: make PYTHON=/path/to/python3.14"; exit 1; }
	@$(PYTHON) -c 'import platform as p, sys; (p.libc_ver()[0] or p.system(), p.machine()) in [("glibc", "x86_64"), ("glibc", "aarch64"), ("Darwin", "arm64")] \
		or sys.exit(f"{p.system()} on {p.machine()} is not supported. It takes Linux with glibc (also WSL or Docker), or a Mac with Apple silicon.")'
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --constraint requirements.txt uv
	$(INSTALL) .
	touch $@

.venv/installed-train: .venv/installed
	$(INSTALL) '.[train]'
	touch $@

.venv/installed-test: .venv/installed
	$(INSTALL) '.[train,test,cluster]'
	touch $@

.env: ## Secrets for docker-compose.yaml
	umask 077; $(PYTHON) -c 'import base64, os; [print(f"{name}={base64.urlsafe_b64encode(os.urandom(30)).decode()}") \
		for name in ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "AIRFLOW_SECRET_KEY", "AIRFLOW_JWT_SECRET")]; \
		print("AIRFLOW_FERNET_KEY=" + base64.urlsafe_b64encode(os.urandom(32)).decode())' > $@
