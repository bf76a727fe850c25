"""What the scan's benchmark and calibration share: where things are, and running a scan."""

import argparse
import csv
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests" / "blackbox"), str(ROOT / "tests" / "tools")]

Row = dict[str, str]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--yeast", type=Path, default=ROOT.parent / "shared" / "data" / "yeast")
    return parser


def cohort_inputs(folder: Path) -> dict[str, Path]:
    """The files of make_cohort()."""
    return {
        "genotypes": folder / "cohort.bed",
        "phenotypes": folder / "traits.tsv",
        "genes": folder / "genes.tsv",
        "network": folder / "network.tsv",
    }


def yeast_inputs(folder: Path) -> dict[str, Path]:
    """In the plain form that the oracle reads too."""
    return {
        "genotypes": folder / "bloom2015.bed",
        "phenotypes": folder / "bloom2015.pheno",
        "genes": folder / "plain_genes.tsv",
        "network": folder / "plain_network700.tsv",
    }


def scan_command(build: Path, values: Mapping[str, object]) -> list[str]:
    command = [str(build / "locinet"), "scan", "--quiet"]
    for name, value in values.items():
        command += ["--" + name.replace("_", "-")] + ([] if value is True else [str(value)])
    return command


def read_tsv(text: str) -> list[Row]:
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def scan(build: Path, values: Mapping[str, object]) -> list[Row]:
    done = subprocess.run(scan_command(build, values), capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return read_tsv(done.stdout)
