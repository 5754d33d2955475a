import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@pytest.fixture(scope="session")
def simulation():
    return SimpleNamespace(**runpy.run_path(str(BENCHMARKS / "coverage.py")))


@pytest.fixture(scope="session")
def plant():
    return runpy.run_path(str(BENCHMARKS / "regimes.py"))["plant"]
