"""The real human data that the ranking's evaluations read, and a daemon that has it loaded."""

import argparse
import csv
import gzip
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests" / "blackbox"), str(ROOT / "tests" / "tools")]

from daemon import Daemon  # noqa: E402

Row = dict[str, str]

DATASETS = {
    "pathways": ("pathways", "reactome_min30.gmt"),
    "network": ("network", "network.tsv"),
    "genes": ("genes", "ensembl_genes_grch38.tsv.gz"),
    "coding": ("coding", "coding.tsv"),
    "catalog": ("variants", "catalog_variants.txt.gz"),
    "lead": ("eqtl", "eqtl-lead/*.tsv.gz"),
    "inferred": ("eqtl", "eqtl-inferred/*.tsv.gz"),
}


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data" / "human")
    return parser


def first_column(*paths: Path) -> list[str]:
    """Its distinct values in all of the files, sorted."""
    values: set[str] = set()
    for path in paths:
        text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        values.update(line.split("\t")[0] for line in text.decode().splitlines())
    return sorted(values)


class Ranker:
    """Runs rankings on one daemon, so that they share the influence matrix."""

    def __init__(self, server: Daemon) -> None:
        self.server = server

    def run(self, variants: list[str], inputs: dict[str, str], **parameters: Any) -> Any:
        """The finished job. `inputs` are those beside the pathways and the network."""
        fixed = {"variants": variants, "pathways": "pathways", "network": "network"}
        return self.server.run("rank", {**fixed, **inputs}, **parameters)

    def rank(self, variants: list[str], inputs: dict[str, str], **parameters: Any) -> list[Row]:
        job = self.run(variants, inputs, detail_rows=0, **parameters)
        lines = self.server.tsv(job).splitlines()
        self.server.delete(f"/v1/jobs/{job['id']}")
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


@contextmanager
def serve(arguments: argparse.Namespace, workers: int = 2) -> Iterator[Ranker]:
    """A daemon that holds DATASETS."""
    if not arguments.data.is_dir():
        sys.exit(f"the real data is not in {arguments.data}; name its folder with --data")
    with tempfile.TemporaryDirectory() as folder:
        server = Daemon(arguments.build, Path(folder), workers)
        try:
            for name, (kind, pattern) in DATASETS.items():
                server.upload(name, kind, *sorted(arguments.data.glob(pattern)), build="GRCh38")
            yield Ranker(server)
        finally:
            server.stop()
