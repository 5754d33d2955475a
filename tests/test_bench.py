"""The runner of `make bench`, with a stand-in for each timing script."""

import shlex
from importlib import import_module
from pathlib import Path

TIMING = Path(__file__).parents[1] / "benchmarks" / "timing"
SCRIPT = f"""
import pathlib, sys
sys.path.insert(0, {str(TIMING)!r})
from figures import report
home = pathlib.Path(sys.argv[1])
home.mkdir(exist_ok=True)
report("`export`", seconds=123.4)
sys.exit(len(sys.argv) > 2 and not (home / "mended").exists())
"""


def test_it_resumes_and_names_the_figures_of_earlier_code(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(TIMING)
    page, parts, runner = map(import_module, ("page", "parts", "runner"))
    (script := tmp_path / "script.py").write_text(SCRIPT)
    call = f"{shlex.quote(str(script))} {{full}}"
    both = [parts.Part("full", call), parts.Part("export-full", f"{call} fails")]
    bench = runner.Runner(both, tmp_path, runner.product_hash(tmp_path))

    assert list(bench.run([])) == both
    assert "failed:** `export-full`" in page.render(bench)
    assert "| An export, full | Under 120 s | Not measured |" in page.render(bench)

    (tmp_path / "full" / "mended").touch()
    assert list(bench.run([])) == both[1:]
    assert "| `export` | 123 |" in page.render(bench)
    assert "| An export, full | Under 120 s | 123 | **No** |" in page.render(bench)
    assert (bench.due([]), bench.due(["export-full"])) == ([], both[1:])

    (tmp_path / "requirements.txt").write_text("duckdb")
    bench.code = runner.product_hash(tmp_path)
    assert bench.due([]) == bench.due(["export-full"]) == both
    assert "earlier code:** `full`, `export-full`" in page.render(bench)


def test_a_step_is_timed_from_the_end_of_the_task_before_it(monkeypatch):
    monkeypatch.syspath_prepend(TIMING)
    lines = [
        (1, "  0:01  == refresh_models"),
        (3, "  0:03  score: made for 2 volumes"),
        (10, "  0:10  Encoding frus1: 500 of 900 sentences done"),
        (48, "  0:48  attribute: still at work, after 0:45"),
        (53, "  0:53  attribute: made for 2 volumes"),
        (54, "  0:54  series: unchanged"),
    ]
    run = import_module("clock").Finished({}, lines)
    assert (run.seconds_in("attribute"), run.seconds_in("score", "series")) == (50, 3)
