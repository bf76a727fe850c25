"""Runs the programs of docs/scripts.md against a server, on the made-up example."""

import gzip
import json
import os
import re
import subprocess
import sys

import pytest
from people import add_user

pytestmark = pytest.mark.release_only


@pytest.mark.parametrize(
    "language, program",
    [("python", sys.executable), pytest.param("r", "Rscript", marks=pytest.mark.long)],
)
def test_it_finds_what_was_planted(root, locinet, server, tmp_path, language, program):
    example = root / "docs/example"
    files = {"genes": "genes.tsv", "network": "network.tsv", "panel": "cohort.bed"}
    inputs = {name: {"files": [str(example / file)]} for name, file in files.items()}
    manifest = {"name": "human-grch37", "species": "Made up", "build": "example", "inputs": inputs}
    (tmp_path / "made-up.json").write_text(json.dumps(manifest))
    env = {
        "LOCINET_SERVER": server.url,
        "LOCINET_TOKEN": server.token,
        "LOCINET_REFERENCES": str(tmp_path / "store"),
        "no_proxy": "127.0.0.1",
    }
    locinet("references", "publish", tmp_path / "made-up.json", env=env)
    (tmp_path / "my_gwas.tsv.gz").write_bytes(gzip.compress((example / "stature.tsv").read_bytes()))
    page = (root / "docs/scripts.md").read_text()
    (tmp_path / "script").write_text(re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1])
    env["LOCINET_TOKEN"] = add_user(server, "ana").token
    printed = subprocess.check_output(
        [program, "script"], cwd=tmp_path, env={**os.environ, **env}, text=True
    )
    symbol = (example / "planted_gwas.tsv").read_text().splitlines()[1].split("\t")[2]
    assert re.findall(r"[A-Z]+\d+", printed) == [symbol]
