"""The benchmark's rows on the ranking, which use real human data."""

import gzip
import random
import time
from pathlib import Path

import human
import numpy as np
from checks import cpu_seconds, megabytes
from common import first_column, lines_of
from rank_oracle import Pair, Problem
from timing import ALLOWED_MEGABYTES, Bench, Target, Timed, time_job

QUERY_SIZE, RANDOM_SETS = 800, 10_000
TARGET = Target(100, 200)
BASELINE_WALKS = 50
PUBLISHED_TOLERANCE = 1e-6  # where the published program stops its walk
ALLOWED_ERROR = 1e-5  # of a probability, which is printed to six digits
TISSUE = "eqtl-lead/Whole_Blood.tsv.gz"
N_TISSUES, N_PAIRS, N_VARIANTS, N_EGENES = 49, 70_000_000, 4_600_000, 35_000  # as in GTEx v8


def pairs_of(path: Path) -> set[Pair]:
    return {(row[0], row[1]) for row in lines_of(path)}


def draw_query(bench: Bench, source: str, size: int) -> Path:
    path = bench.new_folder() / "query.txt"
    variants = random.Random(f"{bench.seed} {path.parent.name}").sample(
        first_column(bench.human / source), size
    )
    path.write_text("\n".join(variants))
    return path


def reference_inputs(bench: Bench) -> dict[str, Path]:
    return {
        name: bench.human / human.DATASETS[name][1] for name in ("pathways", "network", "coding")
    }


def time_baseline(inputs: dict[str, Path]) -> tuple[float, dict[str, float]]:
    """The seconds of one walk alone, and each pathway's probability."""
    problem = Problem(
        pathways={row[0]: set(row[2:]) for row in lines_of(inputs["pathways"])},
        networks=[pairs_of(inputs["network"])],
        tissues=[pairs_of(inputs["eqtl"])],
        coding=pairs_of(inputs["coding"]),
    )
    query = set(first_column(inputs["variants"]))
    walk = problem.walk(query)
    began = time.perf_counter()
    for _ in range(BASELINE_WALKS):
        walk.settle(PUBLISHED_TOLERANCE)
    return (time.perf_counter() - began) / BASELINE_WALKS, problem.probabilities(query)


def ranking(bench: Bench) -> None:
    """a ranking from a cold start, beside its baseline"""
    bench.require(bench.human)
    inputs = reference_inputs(bench)
    inputs |= {"variants": draw_query(bench, TISSUE, QUERY_SIZE), "eqtl": bench.human / TISSUE}
    walk_seconds, exact = time_baseline(inputs)
    n_sets = bench.scaled(RANDOM_SETS)
    ours = Timed.median(bench.run("rank", **inputs, random_sets=n_sets) for _ in range(3))
    with bench.serve(inputs) as server:
        served = time_job(server, "rank", inputs, {"random_sets": n_sets})
    found = {row["pathway"]: float(row["probability"]) for row in ours.rows}
    error = max(abs(found[name] - value) / value for name, value in exact.items() if value > 1e-9)
    bench.check(error <= ALLOWED_ERROR, "ranking: a probability differs from the baseline's")
    bench.compare("ranking", walk_seconds, n_sets, ours, served, TARGET, ALLOWED_MEGABYTES, error)


def write_gene_sets(bench: Bench, count: int) -> Path:
    """Of random genes, and with the sizes of Reactome's."""
    rng = random.Random(bench.seed)
    inputs = reference_inputs(bench)
    genes = first_column(inputs["network"])
    sizes = [len(row) - 2 for row in lines_of(inputs["pathways"])]
    sets = ([f"set{i}", "-", *rng.sample(genes, rng.choice(sizes))] for i in range(count))
    path = bench.new_folder() / "sets.gmt"
    path.write_text("".join("\t".join(row) + "\n" for row in sets))
    return path


def links(bench: Bench) -> None:
    """cold rankings with every kind of link, and at the largest sizes, at the default settings"""
    bench.require(bench.human)
    catalog = human.DATASETS["catalog"][1]
    tissues = {"eqtl": sorted(bench.human.glob(human.DATASETS["lead"][1]))}
    nearby = {"genes": bench.human / human.DATASETS["genes"][1]}
    cases: dict[str, dict[str, object]] = {
        "Coding links alone": {"links": "none", "variants": draw_query(bench, "coding.tsv", 80)},
        "49 tissues": {**tissues},
        "Proximity": {**nearby},
        "Proximity, with a background": {**nearby, "background": bench.human / catalog},
        "49 tissues and proximity": {**tissues, **nearby},
        "Proximity, 19,000 variants": {
            **nearby,
            "variants": draw_query(bench, catalog, bench.scaled(19_000)),
        },
        "Proximity, 10,000 gene sets": {
            **nearby,
            "pathways": write_gene_sets(bench, bench.scaled(10_000)),
        },
    }
    usual: dict[str, object] = {
        **reference_inputs(bench),
        "variants": draw_query(bench, TISSUE, QUERY_SIZE),
    }
    for label, values in cases.items():
        timed = bench.run("rank", **{**usual, **values})
        cells = {"Seconds": f"{timed.seconds:.2f}", "Peak MB": f"{timed.megabytes:.0f}"}
        bench.add_row("Cold rankings", {"Links": label, **cells})


def warm(bench: Bench) -> None:
    """later queries to a daemon with two workers"""
    bench.require(bench.human)
    cases: dict[str, tuple[dict[str, str], dict[str, str]]] = {
        "One tissue": ({"eqtl": "lead"}, {"tissue": "Whole_Blood"}),
        "49 tissues": ({"eqtl": "lead"}, {}),
        "Proximity": ({"genes": "genes"}, {}),
    }
    with human.serve(bench.build, bench.human) as ranker:
        for label, (inputs, parameters) in cases.items():
            times = []
            for _ in range(4):
                query = first_column(draw_query(bench, TISSUE, QUERY_SIZE))
                began, used = time.perf_counter(), cpu_seconds(ranker.server)
                job = ranker.run(
                    query,
                    {**inputs, "coding": "coding"},
                    random_sets=bench.scaled(RANDOM_SETS),
                    **parameters,
                )
                ranker.server.tsv(job)
                times.append((time.perf_counter() - began, cpu_seconds(ranker.server) - used))
            waited, used = sorted(times[1:])[1]
            cells = {"Seconds to the answer": f"{waited:.2f}", "Seconds of CPU": f"{used:.2f}"}
            bench.add_row("Warm rankings", {"Links": label, **cells})


def write_collection(bench: Bench) -> list[Path]:
    """A tissue has a third of the genes, each with one of three sets of the variants around it.

    Those sets are compressed once, and a file is a series of them.
    """
    rng = np.random.default_rng(bench.seed)
    folder = bench.new_folder()
    per_chromosome = N_VARIANTS // 22 + 1
    places = (divmod(variant, per_chromosome) for variant in range(N_VARIANTS))
    variants = np.array([f"chr{c + 1}_{600 * (p + 1)}_A_G_b38\t" for c, p in places], dtype=object)
    n_genes, reach = N_EGENES // 3, 2000

    def pairs(gene: int) -> bytes:
        offsets = rng.choice(reach, N_PAIRS // N_TISSUES // n_genes + 1, replace=False)
        own = variants[np.sort(offsets) + gene * (N_VARIANTS - reach) // N_EGENES]
        rest = f"ENSG{gene:011d}.1\t1e-9\t1e-5\n"
        return gzip.compress((rest.join(own) + rest).encode(), compresslevel=1)

    parts = [[pairs(gene) for _ in range(3)] for gene in range(N_EGENES)]
    header = gzip.compress(b"variant_id\tgene_id\tpval_nominal\tpval_nominal_threshold\n")
    tissues = range(bench.scaled(N_TISSUES))
    paths = [folder / f"Tissue_{t}.v8.signif_variant_gene_pairs.txt.gz" for t in tissues]
    for path in paths:
        genes = np.sort(rng.choice(N_EGENES, n_genes, replace=False))
        path.write_bytes(header + b"".join(parts[gene][rng.integers(3)] for gene in genes))
    return paths


def gtex(bench: Bench) -> None:
    """a daemon imports and ranks with a made-up eQTL collection of GTEx's size"""
    paths = write_collection(bench)
    genes = [f"ENSG{gene:011d}" for gene in range(N_EGENES)]
    rng = random.Random(bench.seed)
    sets = ("\t".join([f"set{i}", "-", *rng.sample(genes, 120)]) + "\n" for i in range(844))
    gmt = bench.new_folder() / "sets.gmt"
    gmt.write_text("".join(sets))
    with bench.serve({"pathways": gmt}, workers=2) as server:

        def note(label: str, began: float) -> None:
            seconds, peak = time.perf_counter() - began, megabytes(server, "VmHWM")
            cells = {"Seconds": f"{seconds:.1f}", "The daemon's peak MB": f"{peak:.0f}"}
            bench.add_row("A collection of GTEx's size", {"With two workers": label, **cells})

        began = time.perf_counter()
        server.upload("gtex", "eqtl", *paths)
        note("Uploading and importing it", began)
        for label in "The first query, which reads its index", "A later query":
            query = [f"chr{rng.randint(1, 21)}_{600 * rng.randint(1, 200_000)}" for _ in range(800)]
            began = time.perf_counter()
            inputs = {"variants": query, "pathways": "pathways", "eqtl": "gtex"}
            server.run("rank", inputs, random_sets=bench.scaled(RANDOM_SETS))
            note(label, began)
