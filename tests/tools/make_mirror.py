"""Makes a mirror of a built-in reference from the real data in ../shared/data.

Each file has its maker's layout. Where the maker's own file is not among those data, it is written
from the same facts: Ensembl's genes, STRING's edges, and the panel's chromosomes 13 to 22.
"""

import argparse
import csv
import gzip
import json
import shutil
import subprocess
import zipfile
from collections.abc import Iterable
from pathlib import Path


def write(path: Path, lines: Iterable[str]) -> None:
    with gzip.open(path, "wt", compresslevel=1) as file:
        file.writelines(line + "\n" for line in lines)


def write_human(data: Path, build: str, places: dict[str, list[Path]]) -> None:
    with gzip.open(data / f"human/ensembl_genes_{build.lower()}.tsv.gz", "rt") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if len(row["chr"]) <= 2]
    genes = {row["ensgene"]: row for row in rows}
    header = ["##gff-version 3", f"#!genome-build {build}.p13"]
    write(
        places["genes"][0],
        header
        + [
            f"{row['chr']}\tensembl\tgene\t{row['start']}\t{row['end']}\t.\t"
            f"{'-' if row['strand'] == '-1' else '+'}\t.\tID=gene:{gene};Name={row['symbol']}"
            for gene, row in genes.items()
        ],
    )
    with gzip.open(data / "human/ensembl_genes_grch38.tsv.gz", "rt") as file:
        current = {
            row["symbol"]: row
            for row in csv.DictReader(file, delimiter="\t")
            if len(row["chr"]) <= 2
        }
    edges = [line.split() for line in (data / "human/network.tsv").read_text().splitlines()]
    edges = [edge for edge in edges if edge[0] in current and edge[1] in current]
    proteins = {
        symbol: "9606." + current[symbol]["ensgene"].replace("ENSG", "ENSP")
        for edge in edges
        for symbol in edge[:2]
    }
    write(
        places["network"][0],
        ["protein1 protein2 combined_score"]
        + [f"{proteins[a]} {proteins[b]} {max(700, int(score))}" for a, b, score in edges],
    )
    sources = {
        "ensgene": "Ensembl_gene",
        "symbol": "Ensembl_HGNC_symbol",
        "entrez": "Ensembl_HGNC_entrez_id",
        "biotype": "Ensembl_description",
    }
    write(
        places["aliases"][0],
        ["#string_protein_id\talias\tsource"]
        + [
            f"{protein}\t{current[symbol][column]}\t{source}"
            for symbol, protein in proteins.items()
            for column, source in sources.items()
        ],
    )
    with zipfile.ZipFile(places["pathways"][0], "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(data / "human/ReactomePathways.gmt", "ReactomePathways.gmt")
    bed, bim, fam = places["panel"]
    parts = sorted((data / "gwas/panel").glob("*.bed"))
    bed.write_bytes(b"\x6c\x1b\x01" + b"".join(part.read_bytes()[3:] for part in parts))
    bim.write_bytes(b"".join(part.with_suffix(".bim").read_bytes() for part in parts))
    shutil.copy(parts[0].with_suffix(".fam"), fam)


def write_yeast(data: Path, places: dict[str, list[Path]]) -> None:
    yeast = data / "yeast"
    shutil.copy(yeast / "Saccharomyces_cerevisiae.R64-1-1.81.gff3.gz", places["genes"][0])
    shutil.copy(yeast / "4932.protein.physical.links.v12.0.txt.gz", places["network"][0])
    shutil.copy(yeast / "4932.protein.info.v12.0.txt.gz", places["aliases"][0])
    with gzip.open(places["aliases"][0], "rt") as file:
        proteins = [line.split("\t")[0] for line in list(file)[1:]]
    # The terms are made up.
    write(
        places["pathways"][0],
        ["#string_protein_id\tcategory\tterm\tdescription"]
        + [
            f"{protein}\t{category}\t{prefix}{index % 200}\tSet {index % 200}"
            for index, protein in enumerate(proteins)
            for category, prefix in [
                ("Biological Process (Gene Ontology)", "GO:"),
                ("Protein Domains (Pfam)", "PF"),
            ]
        ],
    )


def make_mirror(locinet: Path, name: str, data: Path, folder: Path) -> None:
    """`name` is yeast or a human reference. One on GRCh38 then still lacks its chain file."""
    manifest = json.loads(subprocess.check_output([locinet, "references", "show", name]))
    places = {
        input_name: [folder / address.split("://")[1] for address in entry["files"]]
        for input_name, entry in manifest["inputs"].items()
    }
    for paths in places.values():
        paths[0].parent.mkdir(parents=True, exist_ok=True)
    if name == "yeast":
        write_yeast(data, places)
    else:
        write_human(data, manifest["build"], places)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locinet", type=Path)
    parser.add_argument("name")
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    make_mirror(**vars(parser.parse_args()))
