"""What the benchmarks and the statistical checks share: where things are, and running locinet."""

import argparse
import csv
import gzip
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests" / "blackbox"), str(ROOT / "tests" / "tools")]

Row = dict[str, str]

NO_DATA_STATUS = 77  # the exit status by which test harnesses know a skipped test


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    for name in "yeast", "human", "gwas":
        folder = ROOT.parent / "shared" / "data" / name
        parser.add_argument(f"--{name}", type=Path, default=folder, help="the real data's folder")
    return parser


def require_data(folder: Path, flag: str) -> None:
    """Ends the script where the real data that it needs is absent."""
    if not folder.is_dir():
        print(f"the real data is not in {folder}; name its folder with {flag}", file=sys.stderr)
        sys.exit(NO_DATA_STATUS)


def gene_inputs(folder: Path) -> dict[str, Path]:
    """The files of make_families() or make_mice()."""
    return {
        "genotypes": folder / "cohort.bed",
        "phenotypes": folder / "traits.tsv",
        "genes": folder / "genes.tsv",
    }


def cohort_inputs(folder: Path) -> dict[str, Path]:
    """The files of make_cohort()."""
    return gene_inputs(folder) | {"network": folder / "network.tsv"}


def yeast_inputs(folder: Path) -> dict[str, Path]:
    """In the plain form that the oracle reads too."""
    return {
        "genotypes": folder / "bloom2015.bed",
        "phenotypes": folder / "bloom2015.pheno",
        "genes": folder / "plain_genes.tsv",
        "network": folder / "plain_network700.tsv",
    }


def lines_of(path: Path) -> list[list[str]]:
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [line.split("\t") for line in text.decode().splitlines()]


def first_column(*paths: Path) -> list[str]:
    """Its distinct values in all of the files, sorted."""
    return sorted({row[0] for path in paths for row in lines_of(path)})


def read_tsv(text: str) -> list[Row]:
    return list(csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def job_command(build: Path, job_type: str, values: Mapping[str, object]) -> list[str]:
    """A value of True is a bare flag, a list repeats its flag, and None is left out."""
    command = [str(build / "locinet"), job_type, "--quiet"]
    for name, value in values.items():
        for item in value if isinstance(value, list) else [] if value is None else [value]:
            command += ["--" + name.replace("_", "-")] + ([] if item is True else [str(item)])
    return command


def output_of(command: list[str]) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done


def scan(build: Path, values: Mapping[str, object]) -> list[Row]:
    return read_tsv(output_of(job_command(build, "scan", values)).stdout)
