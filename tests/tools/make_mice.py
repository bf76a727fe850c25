#!/usr/bin/python3
"""Write the 1,940 related mice of Debian's gemma-doc as a cohort.

The folder gets cohort.bed, cohort.bim and cohort.fam with the variants that have a position,
traits.tsv with CD8 and MCH, and genes.tsv with made-up genes that tile the chromosomes.
"""

import argparse
import gzip
from pathlib import Path

from make_cohort import BED_MAGIC, pack, unpack, write_rows

EXAMPLES = Path("/usr/share/doc/gemma/example")
TRAIT_COLUMNS = {"CD8": 5, "MCH": 10}  # of the .fam
GENE_BASES = 1_000_000


def read_example(suffix: str) -> bytes:
    return gzip.decompress((EXAMPLES / f"mouse_hs1940.{suffix}.gz").read_bytes())


def make_mice(out: Path, only_with: str | None = None) -> None:
    """A gene's id is its chromosome and megabase, as in chr17_34. `only_with` names a trait."""
    out.mkdir(parents=True, exist_ok=True)
    fam, bim = (
        [line.split() for line in read_example(suffix).decode().splitlines()]
        for suffix in ("fam", "bim")
    )
    counts = unpack(read_example("bed"), len(fam))
    kept = [not only_with or row[TRAIT_COLUMNS[only_with]] != "NA" for row in fam]
    mice = [row for row, is_kept in zip(fam, kept) if is_kept]
    placed = sorted((int(row[0]), int(row[3]), i) for i, row in enumerate(bim) if int(row[3]) > 0)
    order = [i for _, _, i in placed]
    (out / "cohort.bed").write_bytes(BED_MAGIC + pack(counts[order][:, kept]))
    write_rows(out / "cohort.bim", (bim[i] for i in order))
    write_rows(out / "cohort.fam", ((*row[:2], 0, 0, row[4], -9) for row in mice), separator=" ")
    traits = ([*row[:2], *(row[column] for column in TRAIT_COLUMNS.values())] for row in mice)
    write_rows(out / "traits.tsv", [["FID", "IID", *TRAIT_COLUMNS], *traits])
    tiles = sorted({(chrom, (position - 1) // GENE_BASES) for chrom, position, _ in placed})
    genes = ((f"chr{c}_{t}", c, t * GENE_BASES + 1, (t + 1) * GENE_BASES) for c, t in tiles)
    write_rows(out / "genes.tsv", [("gene", "chrom", "start", "end"), *genes])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    make_mice(parser.parse_args().out)


if __name__ == "__main__":
    main()
