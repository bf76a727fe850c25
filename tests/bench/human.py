"""The real human data that the ranking's evaluations read, and a daemon that has it loaded."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from common import Row, read_tsv, require_data
from daemon import Daemon

DATASETS = {
    "pathways": ("pathways", "reactome_min30.gmt"),
    "network": ("network", "network.tsv"),
    "genes": ("genes", "ensembl_genes_grch38.tsv.gz"),
    "coding": ("coding", "coding.tsv"),
    "catalog": ("variants", "catalog_variants.txt.gz"),
    "lead": ("eqtl", "eqtl-lead/*.tsv.gz"),
    "inferred": ("eqtl", "eqtl-inferred/*.tsv.gz"),
}


class Ranker:
    """Runs rankings on one daemon, so that they share the influence matrix."""

    def __init__(self, server: Daemon) -> None:
        self.server = server

    def run(
        self,
        query: list[str],
        inputs: dict[str, str],
        given_as: str = "variants",
        **parameters: Any,
    ) -> Any:
        """The finished job. `inputs` are those beside the pathways and the network."""
        fixed = {given_as: query, "pathways": "pathways", "network": "network"}
        return self.server.run("rank", {**fixed, **inputs}, **parameters)

    def rank(
        self,
        query: list[str],
        inputs: dict[str, str],
        given_as: str = "variants",
        **parameters: Any,
    ) -> list[Row]:
        job = self.run(query, inputs, given_as, detail_rows=0, **parameters)
        rows = read_tsv(self.server.tsv(job))
        self.server.delete(f"/v1/jobs/{job['id']}")
        return rows


@contextmanager
def serve(build: Path, data: Path) -> Iterator[Ranker]:
    """A daemon with two workers that holds DATASETS."""
    require_data(data, "--human")
    with tempfile.TemporaryDirectory() as folder:
        server = Daemon(build, Path(folder))
        try:
            for name, (kind, pattern) in DATASETS.items():
                server.upload(name, kind, *sorted(data.glob(pattern)), build="GRCh38")
            yield Ranker(server)
        finally:
            server.stop()
