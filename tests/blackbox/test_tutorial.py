"""Runs the commands of the manual's two tours, and compares what they print with the page."""

import gzip
import os
import re
import subprocess
from decimal import Decimal

import pytest
from make_mirror import make_mirror
from mirror import Mirror

pytestmark = pytest.mark.release_only

END_OF_BLOCK = "-- end of block --"


def agrees(shown: str, printed: str) -> bool:
    """The page may round a number."""
    if not re.fullmatch(r"-?\d+\.\d+(e-\d+)?", shown):
        return shown == printed
    return Decimal(printed).quantize(Decimal(shown)) == Decimal(shown)


def follow(page, folder, **variables):
    blocks = re.findall(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", page, re.DOTALL)
    assert sum(bool(shown) for _, shown in blocks) == page.count("```text") > 0
    script = "".join(f"{commands}echo '{END_OF_BLOCK}'\n" for commands, _ in blocks)
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder), **variables},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for (_, shown), printed in zip(blocks, done.stdout.split(END_OF_BLOCK)):
        if shown:
            words = zip(shown.split(), printed.split(), strict=True)
            assert all(agrees(*pair) for pair in words), printed


def test_tutorial(root, build, tmp_path):
    (tmp_path / "build").symlink_to(build)
    (tmp_path / "docs").symlink_to(root / "docs")
    follow((root / "docs/tutorial.md").read_text(), tmp_path)


def test_the_real_study(root, build, shared_data, tmp_path):
    """The study's own address is turned to the mirror too."""
    mirror = Mirror(tmp_path / "mirror")
    make_mirror(build / "locinet", "human-grch37", shared_data, mirror.folder)
    page = (root / "docs/first-study.md").read_text().replace("https://", mirror.url + "/")
    name, site = (re.search(f"^{key}=(.*)", page, re.MULTILINE)[1] for key in ("name", "site"))
    study = mirror.folder / site.split("/", 3)[3] / f"data/MAGMA_Files/{name}/{name}.genes.out"
    study.parent.mkdir(parents=True)
    packed = shared_data / "gwas/gene-results/coronary_disease.genes.out.gz"
    study.write_bytes(gzip.decompress(packed.read_bytes()))
    variables = {"LOCINET_MIRROR": mirror.url, "LOCINET_REFERENCES": str(tmp_path / "store")}
    try:
        follow(page, tmp_path, PATH=f"{build}:{os.environ['PATH']}", no_proxy="*", **variables)
    finally:
        mirror.stop()
    assert (tmp_path / "figures/network.graphml").exists()
