"""No source files call each other in a circle, and none defines what the programs do not use.

Both are read from the symbols of the build's object files.
"""

import graphlib
import json
import os
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import pytest


class Symbols(NamedTuple):
    defined_in: dict[str, Path]
    used_by: dict[Path, set[str]]


def is_of_the_programs(output: str, build: Path) -> bool:
    """A build may leave out the program that makes the manual, as a sanitizer build does."""
    if output.startswith("src/manual/"):
        return (build / output).exists()
    return not output.startswith("tests/")


@pytest.fixture(scope="module")
def symbols(root, build) -> Symbols:
    """The external functions and data of the programs, with paths from the top of the checkout."""
    sources = {
        command["output"]: Path(os.path.relpath(build / command["file"], root))
        for command in json.loads((build / "compile_commands.json").read_text())
        if is_of_the_programs(command["output"], build)
    }
    listing = subprocess.check_output(
        ["nm", "--extern-only", "--portability", "--print-file-name", *sources],
        cwd=build,
        text=True,
    )
    found = Symbols({}, defaultdict(set))
    # This leaves out the compiler's own symbols, which have a dot or start with an underscore.
    for output, name, kind in re.findall(r"^(.+): ([A-Za-z]\w*) (\w)", listing, re.M):
        if kind == "U":
            found.used_by[sources[output]].add(name)
        elif name != "main":
            found.defined_in[name] = sources[output]
    assert found.defined_in["lc_fail"] == Path("src/base/error.c")
    assert "lc_fail" in found.used_by[Path("src/engine/job.c")]
    return found


def test_no_files_call_each_other_in_a_circle(symbols):
    calls = defaultdict(lambda: defaultdict(list))
    for caller, names in symbols.used_by.items():
        for name in sorted(names & symbols.defined_in.keys()):
            calls[caller][symbols.defined_in[name]].append(name)
    try:
        graphlib.TopologicalSorter(calls).prepare()
    except graphlib.CycleError as error:
        circle = error.args[1]
        steps = [
            f"{caller} uses {', '.join(calls[caller][callee])} of {callee}"
            for callee, caller in zip(circle, circle[1:])
        ]
        pytest.fail("\n".join(steps), pytrace=False)


def words_of(source: Path) -> Counter:
    return Counter(re.findall(r"\w+", re.sub(r"/\*.*?\*/", "", source.read_text(), flags=re.S)))


def test_the_programs_use_all_that_is_defined(root, symbols):
    used = set().union(*symbols.used_by.values())
    # The manual's program counts even where it is not built.
    used.update(*map(words_of, (root / "src/manual").glob("*.c")))
    # An object file does not list the uses of its own symbols.
    unused = [
        f"{name} in {source}"
        for name, source in symbols.defined_in.items()
        if name not in used and words_of(root / source)[name] < 2
    ]
    assert unused == []
