"""Runs the commands of docs/tutorial.md, and compares what they print with what the page shows."""

import os
import re
import subprocess
from decimal import Decimal

import pytest

pytestmark = pytest.mark.release_only

END_OF_BLOCK = "-- end of block --"


def agrees(shown: str, printed: str) -> bool:
    """The page may round a number."""
    if not re.fullmatch(r"-?\d+\.\d+(e-\d+)?", shown):
        return shown == printed
    return Decimal(printed).quantize(Decimal(shown)) == Decimal(shown)


def test_tutorial(root, build, tmp_path):
    page = (root / "docs/tutorial.md").read_text()
    blocks = re.findall(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", page, re.DOTALL)
    assert sum(bool(shown) for _, shown in blocks) == page.count("```text") > 0
    (tmp_path / "build").symlink_to(build)
    (tmp_path / "docs").symlink_to(root / "docs")
    script = "".join(f"{commands}echo '{END_OF_BLOCK}'\n" for commands, _ in blocks)
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for (_, shown), printed in zip(blocks, done.stdout.split(END_OF_BLOCK)):
        if shown:
            words = zip(shown.split(), printed.split(), strict=True)
            assert all(agrees(*pair) for pair in words), printed
