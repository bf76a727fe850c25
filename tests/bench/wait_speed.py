"""The benchmark's row on all else that a user waits for, each on a small and a large input."""

from dataclasses import dataclass, field

from common import first_column
from make_cohort import SHAPES, Shape
from timing import Bench, Timed

TABLE = "Other waits"
PLANT, IMPUTED = SHAPES["plant"], SHAPES["imputed"]
MANY_SAMPLES = Shape(20_000, 300, 30, 600)
IMPUTED_SLICE = Shape(5000, 60, 150, 180)
# Their tests are so quick that all else shows.
FEW_SAMPLES, MANY_EDGES = Shape(200, 5000, 2, 8000), Shape(100, 15_000, 1, 200_000)


@dataclass(frozen=True)
class Wait:
    label: str
    shape: Shape
    values: dict[str, object] = field(default_factory=dict)
    has_network: bool = False
    job_type: str = "scan"


OBSERVED: dict[str, object] = {"permutations": 0}
SELF_CONTAINED: dict[str, object] = {"kinship": "none", "pcs": 0, "permutations": 300}
REWIRING: dict[str, object] = {"permutations": 10, "null_model": "pooled"}
PAIRS: dict[str, object] = {"kinship": "none", "epistasis": True, "max_pairs": 50_000}
WAITS = [
    Wait("Principal components", PLANT, {**OBSERVED, "kinship": "none", "pcs": 10}),
    Wait("Principal components", MANY_SAMPLES, {**OBSERVED, "kinship": "none", "pcs": 10}),
    Wait("`prune_r2` of 0.8", PLANT, {**OBSERVED, "kinship": "none", "pcs": 0, "prune_r2": 0.8}),
    Wait("`prune_r2` of 0.8", IMPUTED, {**OBSERVED, "kinship": "none", "pcs": 0, "prune_r2": 0.8}),
    Wait("Neighborhoods of imputed genes", IMPUTED_SLICE, OBSERVED, True),
    Wait("Self-contained null, 300 permutations", PLANT, SELF_CONTAINED),
    Wait("Self-contained null, 300 permutations", MANY_SAMPLES, SELF_CONTAINED),
    Wait(
        "500,000 null statistics", FEW_SAMPLES, {"kinship": "none", "pcs": 0, "permutations": 100}
    ),
    Wait(
        "5 million null statistics",
        FEW_SAMPLES,
        {"kinship": "none", "pcs": 0, "permutations": 1000},
    ),
    Wait("10 permutations that rewire 8,000 edges", FEW_SAMPLES, REWIRING, True),
    Wait("10 permutations that rewire 200,000 edges", MANY_EDGES, REWIRING, True),
    Wait("`explain`, with pairs", PLANT, PAIRS, True, "explain"),
    Wait("`explain`, with pairs", MANY_SAMPLES, PAIRS, True, "explain"),
]


def add_row(bench: Bench, label: str, size: str, one: Timed, two: Timed | None = None) -> None:
    bench.add_row(
        TABLE,
        {
            "What": label,
            "Samples, genes, variants a gene": size,
            "Seconds": f"{one.seconds:.3g}",
            "With two workers": f"{two.seconds:.3g}" if two else "",
            "Peak MB": f"{one.megabytes:.0f}",
        },
    )


def time_wait(bench: Bench, wait: Wait) -> None:
    inputs = bench.cohort(wait.shape)
    values: dict[str, object] = {**inputs, **wait.values}
    if not wait.has_network:
        del values["network"]
    if wait.job_type == "explain":
        planted = first_column(inputs["genes"].with_name("causal_genes.txt"))
        values["centers"] = ",".join(planted[:3])
    one, two = (bench.run(wait.job_type, **values, threads=n) for n in (1, 2))
    bench.check(one.output == two.output, f"{wait.label}: the number of threads changed the result")
    shape = wait.shape
    size = f"{shape.samples:,}; {shape.genes:,}; {shape.variants_per_gene}"
    add_row(bench, wait.label, size, one, two)


def waits(bench: Bench) -> None:
    """start-up, components, pruning, nulls and explain, with one worker and with two"""
    starts = (bench.time([str(bench.build / "locinet"), "--version"]) for _ in range(21))
    add_row(bench, "Start-up", "", Timed.median(starts))
    for wait in WAITS:
        time_wait(bench, wait)


def imputed(bench: Bench) -> None:
    """the whole `imputed` shape, with one worker and with two"""
    time_wait(bench, Wait("Neighborhoods of imputed genes", IMPUTED, OBSERVED, True))
