"""A hash of the code behind a function: what it imports, the files beside that, and the libraries' versions."""

import ast
import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NamedTuple

from frus_threats.settings import PACKAGE
from frus_threats.store import digest
from frus_threats.tables import TABLES, tables_named_in

# These carry results and decide none. If they counted, a new step or table would redo all the others.
PLUMBING = {"errors", "files", "parallel", "settings", "steps", "store", "tables"}
LIBRARIES_OF_THE_STORE = ("duckdb", "pyarrow")
DISTRIBUTIONS = {
    "dateutil": "python-dateutil",
    "markdown_it": "markdown-it-py",
    "sklearn": "scikit-learn",
    "vl_convert": "vl-convert-python",
    "yaml": "pyyaml",
}


class Code(NamedTuple):
    hash: str
    # Our modules that the function imports by itself.
    imports: list[str]


@cache
def code_behind(function: Callable, tables: tuple[str, ...] = ()) -> Code:
    """`tables` are those that it writes. Of its own module, only the names that it uses count."""
    source, imports = _used_in_module(function)
    columns = [[(column.name, column.type) for column in TABLES[table].columns] for table in tables]
    return Code(digest(_hash(source, imports), columns), sorted(filter(_file_of, imports)))


@cache
def module_hash(module: str) -> str:
    return _hash("", {module})


def _hash(source: str, imports: set[str]) -> str:
    modules, waiting = {*LIBRARIES_OF_THE_STORE}, set(imports)
    while waiting:
        modules.add(module := waiting.pop())
        waiting |= _imports_of(module) - modules
    files = {file for module in modules if (file := _file_of(module))}
    files |= {data for folder in {file.parent for file in files} - {PACKAGE} for data in _data_files(folder)}
    texts = [source, *(file.read_text("utf-8", "replace") for file in sorted(files))]
    libraries = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {PACKAGE.name}
    return digest(
        hashlib.sha256("\0".join(texts).encode()).hexdigest(),
        [_version(library) for library in sorted(libraries)],
        sorted(set(_views_queried(texts))),
    )


def _used_in_module(function: Callable) -> tuple[str, set[str]]:
    """The source of the function and of the definitions that it uses, and the modules that those import."""
    lines, statements = _parsed(Path(function.__code__.co_filename))
    defined: dict[str, ast.stmt] = {}
    for statement in statements:
        if isinstance(statement, ast.ImportFrom):
            defined |= {
                each.asname or each.name: ast.ImportFrom(statement.module, [each], 0) for each in statement.names
            }
        elif isinstance(statement, ast.Import):
            defined |= {each.asname or each.name.partition(".")[0]: ast.Import([each]) for each in statement.names}
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            defined[statement.name] = statement
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            defined |= {node.id: statement for node in stored if isinstance(node.ctx, ast.Store)}
    used, waiting = {}, {function.__name__}
    while waiting:
        name = waiting.pop()
        used[name] = defined[name]
        parts = [*getattr(used[name], "body", [used[name]]), *filter(None, [getattr(used[name], "args", None)])]
        names = {node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)}
        waiting |= (names & defined.keys()) - used.keys()
    written = [used[name] for name in sorted(used) if hasattr(used[name], "lineno")]
    source = "\n".join(line for each in written for line in lines[each.lineno - 1 : each.end_lineno])
    return source, set(_imported(used.values()))


@cache
def _parsed(file: Path) -> tuple[list[str], list[ast.stmt]]:
    text = file.read_text(encoding="utf-8")
    return text.split("\n"), ast.parse(text).body


@cache
def _imports_of(module: str) -> set[str]:
    return set(_imported(_parsed(file)[1])) if (file := _file_of(module)) else set()


def _imported(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            submodules = (f"{node.module}.{each.name}" for each in node.names)
            yield from (name if _file_of(name) else str(node.module) for name in submodules)
        elif not isinstance(node, ast.expr):
            yield from _imported(ast.iter_child_nodes(node))


@cache
def _file_of(module: str) -> Path | None:
    package, *parts = module.split(".")
    # A step that runs other steps leaves their code to their own keys.
    if package != PACKAGE.name or not parts or parts[0] in PLUMBING or parts[-1] == "steps":
        return None
    path = PACKAGE.joinpath(*parts)
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)


def _data_files(folder: Path) -> Iterator[Path]:
    for path in folder.glob("[!._]*"):
        if path.is_dir() and not (path / "__init__.py").exists():
            yield from _data_files(path)
        elif path.is_file() and path.suffix != ".py":
            yield path


def _views_queried(texts: Iterable[str]) -> Iterator[str]:
    for name in {name for text in texts for name in tables_named_in(text) if TABLES[name].is_view}:
        yield (query := TABLES[name].query)
        yield from _views_queried([query.replace(name, "")])


@cache
def _version(library: str) -> str:
    with suppress(PackageNotFoundError):
        return version(DISTRIBUTIONS.get(library, library))
    return ""
