"""A made-up study with a dataset of every kind, on which a job takes milliseconds."""

import gzip
import random
import signal
import time
from pathlib import Path
from typing import Any

from daemon import Daemon, Json, eventually
from make_cohort import Counts, Shape, gene_id, make_cohort, neighborhoods, unpack, write_rows
from make_imputed import write_bgen, write_pgen
from make_rank_example import write_ranking

SHAPE = Shape(samples=64, genes=40, variants_per_gene=8, edges=70)

# A dataset's name; its kind and files.
DATASETS = {
    "plink": ("genotypes", ["cohort.bed", "cohort.bim", "cohort.fam"]),
    "vcf": ("genotypes", ["cohort.vcf.gz"]),
    "pgen": ("genotypes", ["imputed.pgen", "imputed.pvar", "imputed.psam"]),
    "bgen": ("genotypes", ["imputed.bgen"]),
    "traits": ("table", ["traits.tsv"]),
    "covariates": ("table", ["covariates.tsv"]),
    "genes": ("genes", ["genes.tsv"]),
    "variant_genes": ("variant_genes", ["variant_genes.tsv"]),
    "network": ("network", ["network.tsv"]),
    "aliases": ("aliases", ["aliases.tsv"]),
    "pathways": ("pathways", ["pathways.gmt"]),
    "eqtl": ("eqtl", ["eqtl/blood.tsv", "eqtl/liver.tsv"]),
    "coding": ("coding", ["coding.tsv"]),
    "hits": ("variants", ["hits.txt"]),
    "variant_ids": ("variant_ids", ["variant_ids.tsv"]),
    "sumstats": ("sumstats", ["gwas.tsv"]),
    "gene_scores": ("gene_scores", ["gene_scores.tsv"]),
    "gene_list": ("gene_list", ["gene_list.txt"]),
}
SCAN_INPUTS = {"genotypes": "plink", "phenotypes": "traits", "genes": "genes", "network": "network"}
RANK_INPUTS = {
    "variants": "hits",
    **{name: name for name in ("pathways", "eqtl", "genes", "network")},
}
SCAN: dict[str, Any] = {"type": "scan", "inputs": SCAN_INPUTS, "parameters": {"permutations": 5}}
RANK: dict[str, Any] = {"type": "rank", "inputs": RANK_INPUTS, "parameters": {"random_sets": 20}}
GENES: dict[str, Any] = {
    "type": "genes",
    "inputs": {"sumstats": "sumstats", "panel": "plink", "genes": "genes"},
}
ENRICH: dict[str, Any] = {
    "type": "enrich",
    "inputs": {name: name for name in ("gene_scores", "genes", "network", "pathways")},
    "parameters": {"min_pathway_size": 2},
}
# The parameters of a scan that no test outlasts.
ENDLESS: dict[str, Any] = {
    "kernel": "poly",
    "permutations": 100_000,
    "null_model": "self_contained",
}
CHECKPOINT_AFTER_SECONDS = 2


def hasten_checkpoint(server: Daemon, job: Json) -> bool:
    """Pauses the daemon until the job is old enough for one. False if the job has ended first."""

    def now() -> Json:
        return server.get(f"/v1/jobs/{job['id']}").expect(200)

    def has_checkpoint() -> bool:
        return any((server.state / "checkpoints" / job["id"]).glob("*"))

    eventually(lambda: now()["progress"] > 0)
    server.process.send_signal(signal.SIGSTOP)
    time.sleep(CHECKPOINT_AFTER_SECONDS)
    server.process.send_signal(signal.SIGCONT)
    eventually(lambda: has_checkpoint() or now()["finished_at"])
    return has_checkpoint()


def with_inputs(request: Json, **inputs: Json) -> Json:
    return {**request, "inputs": {**request["inputs"], **inputs}}


def read_rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines()]


def write_vcf(folder: Path, samples: list[str], bim: list[list[str]], counts: Counts) -> None:
    lines = [["##fileformat=VCFv4.2"], "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT".split()]
    lines[-1] += samples
    for (chrom, name, _, position, alt, ref), calls in zip(bim, counts):
        lines.append([chrom, position, name, ref, alt, ".", ".", ".", "GT"])
        lines[-1] += [("0/0", "0/1", "1/1")[count] for count in calls]
    text = "".join("\t".join(line) + "\n" for line in lines)
    (folder / "cohort.vcf.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


class TinyStudy:
    def __init__(self, folder: Path) -> None:
        """Writes the files."""
        self.folder = folder
        make_cohort(SHAPE, folder, traits=2)
        bim = read_rows(folder / "cohort.bim")
        samples = [row[1] for row in read_rows(folder / "cohort.fam")]
        counts = unpack((folder / "cohort.bed").read_bytes(), len(samples))
        for write in write_vcf, write_pgen, write_bgen:
            write(folder, samples, bim, counts)
        genes = [gene_id(gene) for gene in range(SHAPE.genes)]
        own = [[row for row in bim if row[1].startswith(f"v{g}_")] for g in range(SHAPE.genes)]
        edges = [(genes.index(a), genes.index(b)) for a, b in read_rows(folder / "network.tsv")]
        places = [[f"{row[0]}:{row[3]}" for row in rows] for rows in own]
        write_ranking(folder, genes, places, neighborhoods(edges, SHAPE.genes))
        pairs = [(row[1], gene) for gene, rows in zip(genes, own) for row in rows]
        write_rows(folder / "variant_genes.tsv", [("variant", "gene"), *pairs])
        write_rows(folder / "aliases.tsv", ((gene, f"alias-{gene}") for gene in genes))
        ids = [(row[1], row[0], row[3]) for row in bim]
        write_rows(folder / "variant_ids.tsv", [("id", "chrom", "pos"), *ids])
        rng = random.Random(1)
        write_rows(folder / "gwas.tsv", [("SNP", "P"), *((row[1], rng.random()) for row in bim)])
        write_rows(folder / "gene_scores.tsv", [("gene", "p"), *((g, rng.random()) for g in genes)])
        write_rows(folder / "gene_list.txt", ([gene] for gene in genes[::4]))
        self.hits = (folder / "hits.txt").read_text().split()[:20]

    def files(self, name: str) -> list[Path]:
        return [self.folder / file for file in DATASETS[name][1]]

    def upload(self, server: Daemon, *names: str) -> None:
        """Without names, all that SCAN and RANK need."""
        for name in names or sorted({*SCAN_INPUTS.values(), *RANK_INPUTS.values()}):
            server.upload(name, DATASETS[name][0], *self.files(name), build="made-up")
