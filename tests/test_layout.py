"""Which folder may import which."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "data": set(),
    "core": {"data"},
    "legacy_port": {"core", "data"},
    "tui": {"core", "legacy_port"},
    "cli": {"core", "data", "legacy_port", "tui"},
}
TERMINAL_LIBRARIES = {"rich", "textual", "click", "plotext"}


def imports_of(folder):
    for path in (ROOT / folder).rglob("*.py"):
        package = ".".join(["clustty", *path.relative_to(ROOT).parent.parts])
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_those_below_it(folder):
    ours = {name.split(".")[1] for name in imports_of(folder) if name.startswith("clustty.")}
    assert ours <= MAY_IMPORT[folder] | {folder}


@pytest.mark.parametrize("folder", ["data", "core", "legacy_port"])
def test_the_lower_folders_know_no_terminal(folder):
    assert not {name.split(".")[0] for name in imports_of(folder)} & TERMINAL_LIBRARIES
