"""Times rankings on real human data beside the plain walk, and at the largest sizes we serve.

    python3 tests/bench/rank_speed.py [--data DIR] [cold] [warm] [large] [import]

`cold` and `large` run on one thread, and give seconds of CPU for the whole process. `warm` gives
the time from submitting a job to having its rows, with two workers. `import` writes up to 1 GB.
"""

import gzip
import random
import subprocess
import tempfile
import time
from argparse import Namespace
from pathlib import Path

import human
import numpy as np
from checks import cpu_seconds, megabytes
from rank_oracle import Pair, Problem

QUERY_SIZE, RANDOM_SETS = 800, 10_000
TISSUE = "eqtl-lead/Whole_Blood.tsv.gz"
CROHNS = "Crohn's disease, proximity"
N_TISSUES, N_PAIRS, N_VARIANTS, N_EGENES = 49, 70_000_000, 4_600_000, 35_000  # as in GTEx v8


def lines_of(path: Path) -> list[list[str]]:
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [line.split("\t") for line in text.decode().splitlines()]


def pairs_of(path: Path) -> set[Pair]:
    return {(row[0], row[1]) for row in lines_of(path)}


def sample(path: Path, size: int, seed: int = 1) -> list[str]:
    return random.Random(seed).sample(human.first_column(path), size)


def baseline_seconds(data: Path, query: list[str]) -> float:
    """Of the walk alone, to where the published program stops."""
    walk = Problem(
        pathways={row[0]: set(row[2:]) for row in lines_of(data / "reactome_min30.gmt")},
        networks=[pairs_of(data / "network.tsv")],
        tissues=[pairs_of(data / TISSUE)],
        coding=pairs_of(data / "coding.tsv"),
    ).walk(set(query))
    times = []
    for _ in range(20):
        began = time.process_time()
        walk.settle(1e-6)
        times.append(time.process_time() - began)
    return min(times)


def run(arguments: Namespace, folder: Path, query: list[str], *flags: object) -> tuple[float, int]:
    """Seconds of CPU, and peak megabytes. GNU time keeps this process's own memory out of it."""
    (folder / "query.txt").write_text("\n".join(query))
    command = ["time", "-o", folder / "time", "-f", "%U %S %M", arguments.build / "locinet", "rank"]
    command += ["--variants", folder / "query.txt", "--threads", 1, *flags]
    command += ["--network", "network.tsv", "--coding", "coding.tsv"]
    subprocess.run(
        [str(word) for word in command], cwd=arguments.data, capture_output=True, check=True
    )
    user, system, kilobytes = (folder / "time").read_text().split()
    return float(user) + float(system), int(kilobytes) // 1024


def time_cold(arguments: Namespace, folder: Path) -> None:
    query = sample(arguments.data / TISSUE, QUERY_SIZE)
    baseline = baseline_seconds(arguments.data, query)
    print(f"baseline: {1e3 * baseline:.1f} ms a walk")
    cases: dict[str, list[object]] = {
        "one tissue": ["--eqtl", TISSUE],
        "49 tissues": ["--eqtl", *sorted(arguments.data.glob("eqtl-lead/*.gz"))],
        "proximity": ["--genes", "ensembl_genes_grch38.tsv.gz"],
    }
    for name, flags in cases.items():
        flags += ["--pathways", "reactome_min30.gmt", "--random-sets", RANDOM_SETS]
        seconds, megabytes = min(run(arguments, folder, query, *flags) for _ in range(3))
        ratio = baseline * RANDOM_SETS / seconds
        print(f"cold, {name}: {seconds:.2f} s, {megabytes} MB, 1/{ratio:.0f} of the baseline a set")


def time_warm(arguments: Namespace, _: Path) -> None:
    cases: dict[str, tuple[dict[str, str], dict[str, str]]] = {
        "one tissue": ({"eqtl": "lead", "coding": "coding"}, {"tissue": "Whole_Blood"}),
        "49 tissues": ({"eqtl": "lead", "coding": "coding"}, {}),
        "proximity": ({"genes": "genes", "coding": "coding"}, {}),
        CROHNS: ({"genes": "genes", "coding": "coding"}, {}),
    }
    with human.serve(arguments) as ranker:
        daemon = ranker.server
        for name, (inputs, parameters) in cases.items():
            times = []
            for seed in range(4):
                query = sample(arguments.data / TISSUE, QUERY_SIZE, seed)
                if name == CROHNS:
                    query = human.first_column(arguments.data / "queries" / "crohns.txt")
                began, used = time.perf_counter(), cpu_seconds(daemon)
                ranker.server.tsv(ranker.run(query, inputs, random_sets=RANDOM_SETS, **parameters))
                times.append((time.perf_counter() - began, cpu_seconds(daemon) - used))
            waited, used = min(times[1:])
            print(f"warm, {name}: {waited:.2f} s, in which {used:.2f} s of CPU", flush=True)


def write_gene_sets(data: Path, path: Path, count: int) -> None:
    """Of random genes, and with the sizes of Reactome's."""
    rng = random.Random(1)
    genes = human.first_column(data / "network.tsv")
    sizes = [len(row) - 2 for row in lines_of(data / "reactome_min30.gmt")]
    sets = ([f"set{i}", "-", *rng.sample(genes, rng.choice(sizes))] for i in range(count))
    path.write_text("".join("\t".join(row) + "\n" for row in sets))


def time_large(arguments: Namespace, folder: Path) -> None:
    write_gene_sets(arguments.data, folder / "many.gmt", 10_000)
    cases = {
        "19,000 variants": (19_000, "reactome_min30.gmt"),
        "10,000 gene sets": (QUERY_SIZE, str(folder / "many.gmt")),
    }
    for name, (size, pathways) in cases.items():
        query = sample(arguments.data / "catalog_variants.txt.gz", size)
        flags = ["--pathways", pathways, "--genes", "ensembl_genes_grch38.tsv.gz"]
        for sets in RANDOM_SETS, "default":
            more = [] if sets == "default" else [f"--random-sets={sets}"]
            seconds, megabytes = run(arguments, folder, query, *flags, *more)
            print(f"{name}, {sets} random sets: {seconds:.1f} s, {megabytes} MB", flush=True)


def write_collection(folder: Path) -> list[Path]:
    """A tissue has a third of the genes, each with one of three sets of the variants around it.

    Those sets are compressed once, and a file is a series of them.
    """
    rng = np.random.default_rng(1)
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
    paths = [folder / f"Tissue_{t}.v8.signif_variant_gene_pairs.txt.gz" for t in range(N_TISSUES)]
    for path in paths:
        genes = np.sort(rng.choice(N_EGENES, n_genes, replace=False))
        path.write_bytes(header + b"".join(parts[gene][rng.integers(3)] for gene in genes))
    return paths


def time_import(arguments: Namespace, folder: Path) -> None:
    paths = write_collection(folder)
    genes = [f"ENSG{gene:011d}" for gene in range(N_EGENES)]
    rng = random.Random(1)
    sets = ("\t".join([f"set{i}", "-", *rng.sample(genes, 120)]) + "\n" for i in range(844))
    (folder / "sets.gmt").write_text("".join(sets))
    with human.serve(arguments) as ranker:
        server = ranker.server
        server.upload("sets", "pathways", folder / "sets.gmt")
        used = cpu_seconds(server)
        dataset = server.upload("gtex", "eqtl", *paths, status=None)
        while dataset["status"] == "importing":
            dataset = server.get(f"/v1/datasets/{dataset['id']}", wait=60).json
        summary = dataset["summary"]
        n_rows = sum(file["rows"] for file in summary["files"].values())
        print(
            f"import of {n_rows:,} pairs, {summary['links']:,} distinct: "
            f"{cpu_seconds(server) - used:.0f} s of CPU, {megabytes(server, 'VmHWM'):.0f} MB"
        )
        for state in "first", "second":
            query = [f"chr{rng.randint(1, 21)}_{600 * rng.randint(1, 200_000)}" for _ in range(800)]
            used = cpu_seconds(server)
            inputs = {"variants": query, "pathways": "sets", "eqtl": "gtex"}
            server.run("rank", inputs, random_sets=RANDOM_SETS)
            seconds, peak = cpu_seconds(server) - used, megabytes(server, "VmHWM")
            print(f"{state} ranking on it: {seconds:.1f} s of CPU, {peak:.0f} MB")


PARTS = {"cold": time_cold, "warm": time_warm, "large": time_large, "import": time_import}


def main() -> None:
    parser = human.argument_parser(__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    arguments = parser.parse_args()
    arguments.build, arguments.data = arguments.build.resolve(), arguments.data.resolve()
    for part in arguments.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[part](arguments, Path(folder))


if __name__ == "__main__":
    main()
