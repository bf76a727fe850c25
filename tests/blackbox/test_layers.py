"""The source keeps to the layers of docs/architecture.md."""

import graphlib
import re
from collections import Counter
from pathlib import Path

import pytest

ANALYSES = [
    f"analyses/{path.parent.name}"
    for path in Path(__file__).parents[2].glob("src/analyses/*/job.c")
]
# A folder may include those listed for it, and all that they may include.
BELOW = {
    "base": [],
    "graph": ["base"],
    "genome": ["graph"],
    "stats": ["base"],
    "genotype": ["genome", "stats"],
    "settest": ["genotype"],
    "formats": ["genome", "stats"],
    "result": ["base"],
    "plot": ["genome", "result"],
    "request": ["formats", "plot", "settest"],
    "study": ["request"],
    "model": ["study"],
    **{analysis: ["model"] for analysis in ANALYSES},
    "analyses/enrich": ["analyses/genes"],
    "analyses": ANALYSES,
    "engine": ["request"],
    "client": ["engine"],
    "cli/display": ["client"],
    "references": ["client"],
    "cli/commands": ["cli/display", "analyses", "references"],
    "cli": ["cli/commands"],
    "server/service": ["engine", "analyses"],
    "server/store": ["server/service"],
    "server/slurm": ["server/store"],
    "server/queue": ["server/slurm"],
    "server/http": ["server/queue"],
    "daemon": ["server/http"],
    "manual": ["cli", "daemon"],
}


def within_reach(folder: str) -> set[str]:
    return {folder}.union(*map(within_reach, BELOW[folder]))


@pytest.fixture(scope="module")
def sources(root) -> dict[str, str]:
    """The text of each C file, under the name that an include would give it."""
    return {
        str(path.relative_to(top)): path.read_text()
        for top in (root / "src", root / "include")
        for path in top.rglob("*.[ch]")
    }


@pytest.fixture(scope="module")
def includes(sources) -> dict[str, list[str]]:
    return {name: re.findall(r'^#include "(.+)"', text, re.M) for name, text in sources.items()}


@pytest.fixture(scope="module")
def folders(sources) -> dict[str, str]:
    """A public header belongs where its first function is defined or, without one, to base."""
    folders = {name: str(Path(name).parent) for name in sources}
    functions = {
        name: re.findall(r"^(?!static)\w[^(\n]*\b(lc_\w+)\(", text, re.M)
        for name, text in sources.items()
    }
    homes = {each: folders[name] for name in sources if name[-1] == "c" for each in functions[name]}
    for name in sources:
        if folders[name] == "locinet":
            folders[name] = homes[functions[name][0]] if functions[name] else "base"
    return folders


def test_includes_point_down(includes, folders):
    upward = [
        f"{name} includes {header}"
        for name, headers in includes.items()
        for header in headers
        if folders[header] not in within_reach(folders[name])
    ]
    assert upward == []
    assert set(folders.values()) == set(BELOW)


def test_no_header_includes_itself_through_others(includes):
    assert set(graphlib.TopologicalSorter(includes).static_order()) == set(includes)


def test_a_public_type_has_one_meaning(sources):
    definition = r"^\} (Lc\w+);|^struct (Lc\w+) \{"
    names = Counter(
        "".join(match) for match in re.findall(definition, "".join(sources.values()), re.M)
    )
    assert [name for name, count in names.items() if count > 1] == []
    assert "LcJob" in names
