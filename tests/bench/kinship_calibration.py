"""Checks that p-values hold among relatives, and for rare variants where cases are few.

    python3 tests/bench/kinship_calibration.py [--scale 1] [CASE...]

mice      `genes` on the mice of gemma-doc, for traits with heritability 0.5 from the odd
          chromosomes, and for the same traits cut into cases and controls. Only the tests on even
          chromosomes count, here and in the next three cases.
scan      `scan` without a network, on the same mice.
explain   The variants and the pairs of `explain`, on the same mice.
families  `genes` on 30,000 samples in families of 50, for both kinds of trait.
rare      `genes` on unrelated samples with 1 case for 50 controls, and rare variants of no effect.

Each share is printed with its standard error over the traits, and is marked with `!` if it is
outside its bounds; the script then fails. Rows with no kinship term among relatives have no bounds.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import common
import numpy as np
from common import Row
from make_cohort import BED_MAGIC, Counts, Numbers, pack, write_map, write_rows
from make_families import draw_odd_traits, make_families, write_traits
from make_mice import make_mice
from scipy import special

LEVELS = (0.05, 0.001)
Bounds = tuple[tuple[float, float], ...]  # for each level
AMONG_RELATIVES: Bounds = ((0, 0.06), (0, 1))
WITH_FEW_CASES: Bounds = ((0.04, 0.06), (0, 0.002))
UNBOUNDED: Bounds = ((0, 1), (0, 1))
# A row's name, its bounds, and the p-values of each trait.
Result = tuple[str, Bounds, list[list[float]]]

PREVALENCE = 0.3  # of the traits that are cut in two
SCAN_PERMUTATIONS = 10  # the null is pooled over the genes, so these are enough
PAIRED_GROUPS, PAIRED_VARIANTS = 3, 45  # `explain` lists all 990 pairs of a group
FAMILY_SAMPLES, FAMILY_VARIANTS = 30_000, 8000
CONTROLS_PER_CASE, RARE_FREQUENCIES, MAX_RARE_VARIANTS = 50, (0.0002, 0.01), 50


@dataclass(frozen=True)
class Simulation:
    build: Path
    folder: Path
    rng: np.random.Generator
    scale: float

    def scaled(self, n_traits: int) -> int:
        return max(2, round(n_traits * self.scale))

    def odd_traits(self, count: int) -> Numbers:
        return draw_odd_traits(self.rng, self.folder / "cohort.bed", self.scaled(count))

    def run(self, job_type: str, traits: Numbers, values: Mapping[str, object]) -> list[Row]:
        inputs = common.gene_inputs(self.folder)
        write_traits(inputs["phenotypes"], inputs["genotypes"], traits)
        command = common.job_command(self.build, job_type, {**inputs, **values})
        return common.read_tsv(common.output_of(command).stdout)

    def test_even_genes(
        self, job_type: str, traits: Numbers, values: Mapping[str, object]
    ) -> list[list[float]]:
        genes = common.lines_of(self.folder / "genes.tsv")[1:]
        even = {gene for gene, chrom, *_ in genes if is_even(chrom)}
        return by_trait(row for row in self.run(job_type, traits, values) if row["gene"] in even)


def is_even(chromosome: str) -> bool:
    return int(chromosome) % 2 == 0


def by_trait(rows: Iterable[Row]) -> list[list[float]]:
    p_values = defaultdict(list)
    for row in rows:
        if row["p"] != "NA":
            p_values[row["trait"]].append(float(row["p"]))
    return list(p_values.values())


def cut_in_two(traits: Numbers) -> Numbers:
    return 1.0 * (traits > np.quantile(traits, 1 - PREVALENCE, axis=0))


def with_and_without(name: str) -> Iterator[tuple[str, Bounds, dict[str, object]]]:
    yield name, AMONG_RELATIVES, {}
    yield f"{name}, kinship none", UNBOUNDED, {"kinship": "none"}


def genes_of_both_kinds(simulation: Simulation, n_linear: int, n_binary: int) -> Iterator[Result]:
    traits = simulation.odd_traits(n_linear)
    binary = cut_in_two(traits[:, : simulation.scaled(n_binary)])
    for kind, chosen in ("quantitative", traits), ("binary", binary):
        for name, bounds, values in with_and_without(kind):
            yield name, bounds, simulation.test_even_genes("genes", chosen, values)


def mice(simulation: Simulation) -> Iterator[Result]:
    make_mice(simulation.folder)
    yield from genes_of_both_kinds(simulation, 20, 6)


def scan(simulation: Simulation) -> Iterator[Result]:
    make_mice(simulation.folder)
    traits = simulation.odd_traits(10)
    for name, bounds, values in with_and_without("genes"):
        values["permutations"] = SCAN_PERMUTATIONS
        yield name, bounds, simulation.test_even_genes("scan", traits, values)


def explain_variants(
    simulation: Simulation, traits: Numbers, variants: Iterable[str], values: Mapping[str, object]
) -> list[Row]:
    """Makes them one gene. Returns the table of pairs if there is one, and else of variants."""
    gene, tables = simulation.folder / "gene.tsv", simulation.folder / "tables"
    write_rows(gene, [("variant", "gene"), *((variant, "chr2_3") for variant in variants)])
    fixed = {"variant_genes": gene, "centers": "chr2_3", "lasso_folds": 0, "tables": tables}
    rows = simulation.run("explain", traits, {**fixed, **values})
    pairs = tables / "epistasis.tsv"
    return common.read_tsv(pairs.read_text()) if "epistasis" in values else rows


def explain(simulation: Simulation) -> Iterator[Result]:
    make_mice(simulation.folder)
    traits = simulation.odd_traits(20)
    even = [row[1] for row in common.lines_of(simulation.folder / "cohort.bim") if is_even(row[0])]
    for name, bounds, values in with_and_without("variants"):
        yield name, bounds, by_trait(explain_variants(simulation, traits, even, values))
    groups = simulation.rng.choice(even, (PAIRED_GROUPS, PAIRED_VARIANTS), replace=False)
    for name, bounds, values in with_and_without("pairs"):
        values["epistasis"] = True
        tables = (explain_variants(simulation, traits, group, values) for group in groups)
        yield name, bounds, by_trait(row for table in tables for row in table)


def families(simulation: Simulation) -> Iterator[Result]:
    seed = int(simulation.rng.integers(2**32))
    make_families(simulation.folder, FAMILY_SAMPLES, FAMILY_VARIANTS, seed)
    yield from genes_of_both_kinds(simulation, 8, 8)


def draw_rare_gene(rng: np.random.Generator, n_samples: int, n_variants: int) -> Counts:
    """Half of the variants are on most of the haplotypes that carry the one before."""
    counts = np.zeros((n_variants, n_samples), np.uint8)
    carriers = np.empty(0, int)
    for row in counts:
        carriers = carriers[rng.random(len(carriers)) < rng.choice([0, 0.8])]
        if not len(carriers):
            frequency = np.exp(rng.uniform(*np.log(RARE_FREQUENCIES)))
            carriers = rng.choice(2 * n_samples, round(2 * n_samples * frequency), replace=False)
        np.add.at(row, carriers // 2, 1)
    return counts


def make_rare_cohort(simulation: Simulation, n_cases: int, n_genes: int, n_traits: int) -> Numbers:
    """Returns the traits, whose risk depends on the age in covariates.tsv."""
    rng, bed = simulation.rng, simulation.folder / "cohort.bed"
    n_samples = n_cases * (1 + CONTROLS_PER_CASE)
    sizes = ((MAX_RARE_VARIANTS + 1) ** rng.random(n_genes)).astype(int)
    write_map(simulation.folder, sizes)
    write_rows(bed.with_suffix(".fam"), ((i, i, 0, 0, 0, -9) for i in range(n_samples)))
    bed.write_bytes(BED_MAGIC + b"".join(pack(draw_rare_gene(rng, n_samples, s)) for s in sizes))
    age = rng.normal(size=(n_samples, 1))
    ages = ((i, i, value) for i, (value,) in enumerate(age))
    write_rows(simulation.folder / "covariates.tsv", [("FID", "IID", "age"), *ages])
    liability = 0.8 * age + special.logit(rng.random((n_samples, simulation.scaled(n_traits))))
    return 1.0 * (liability >= np.sort(liability, axis=0)[-n_cases])


def rare(simulation: Simulation) -> Iterator[Result]:
    covariates = {"covariates": simulation.folder / "covariates.tsv"}
    for n_cases, n_traits, kinship in (40, 8, "genome"), (300, 8, "genome"), (100, 30, "none"):
        traits = make_rare_cohort(simulation, n_cases, 2000, n_traits)
        rows = simulation.run("genes", traits, {**covariates, "kinship": kinship})
        yield f"{n_cases} cases, kinship {kinship}", WITH_FEW_CASES, by_trait(rows)


CASES: dict[str, Callable[[Simulation], Iterator[Result]]] = {
    case.__name__: case for case in (mice, scan, explain, families, rare)
}


def report(case: str, result: Result) -> bool:
    """Prints a row, and says whether it is within its bounds."""
    name, bounds, p_values = result
    cells, verdicts = [], []
    for level, (low, high) in zip(LEVELS, bounds):
        shares = np.array([np.mean(np.array(p) <= level) for p in p_values])
        verdicts.append(low <= shares.mean() <= high)
        error = shares.std(ddof=1) / len(shares) ** 0.5
        cells.append(f"{shares.mean():.4f} ± {error:.4f}{' ' if verdicts[-1] else '!'}")
    print(f"{case:9}{name:27}{len(p_values):7}{sum(map(len, p_values)):8} ", *cells, flush=True)
    return all(verdicts)


def main() -> int:
    parser = common.argument_parser(__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of traits")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    if not set(given.cases) <= set(CASES):
        parser.error(f"the cases are {', '.join(CASES)}")
    verdicts = []
    print(f"{'':36}{'traits':>7}{'tests':>8}", *(f"{f'p <= {level}':>16}" for level in LEVELS))
    for case in given.cases or CASES:
        with tempfile.TemporaryDirectory() as folder:
            rng = np.random.default_rng(given.seed)
            simulation = Simulation(given.build, Path(folder), rng, given.scale)
            verdicts += [report(case, result) for result in CASES[case](simulation)]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
