"""Small made-up studies held as arrays, which tests change, write out, and solve by the oracle."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import scan_oracle as oracle
from make_cohort import BED_CODE_OF_COUNT, BED_MAGIC, MISSING, pack, write_rows
from scipy import linalg

ALLOWED_ERROR = 1e-3


@dataclass
class Study:
    samples: list[str]
    variants: list[tuple[str, str, int]]  # id, chromosome, position
    counts: np.ndarray  # variants x samples
    genes: dict[str, tuple[str, int, int]]
    edges: list[tuple[str, str]]
    traits: dict[str, np.ndarray]
    covariates: dict[str, np.ndarray] = field(default_factory=dict)

    def with_samples(self, kept) -> "Study":
        return replace(
            self,
            samples=list(np.array(self.samples)[kept]),
            counts=self.counts[:, kept],
            traits={name: values[kept] for name, values in self.traits.items()},
            covariates={name: values[kept] for name, values in self.covariates.items()},
        )

    def with_variants(self, kept) -> "Study":
        indexes = np.arange(len(self.variants))[kept]
        return replace(self, variants=[self.variants[i] for i in indexes], counts=self.counts[kept])

    def codes(self) -> np.ndarray:
        return BED_CODE_OF_COUNT[self.counts]

    def variants_of(self, gene: str, window: int = 0) -> np.ndarray:
        chromosome, start, end = self.genes[gene]
        inside = [
            c == chromosome and start - window <= p <= end + window for _, c, p in self.variants
        ]
        return np.flatnonzero(inside)

    def write_table(self, path: Path, columns: dict[str, np.ndarray]) -> Path:
        """In the reverse order of the genotypes, so that only a join by id gets it right."""
        cells = zip(self.samples, self.samples, *columns.values())
        rows = [["NA" if cell != cell else cell for cell in row] for row in cells]
        write_rows(path, [["FID", "IID", *columns], *reversed(rows)])
        return path

    def write(self, folder: Path) -> dict[str, Path]:
        """The inputs of a scan, by name."""
        folder.mkdir(parents=True, exist_ok=True)
        inputs = {"genotypes": folder / "study.bed", "genes": folder / "genes.tsv"}
        inputs["genotypes"].write_bytes(BED_MAGIC + pack(self.counts))
        write_rows(folder / "study.bim", ([c, i, 0, p, "A", "G"] for i, c, p in self.variants))
        write_rows(folder / "study.fam", ([name, name, 0, 0, 0, -9] for name in self.samples))
        places = ([gene, *place] for gene, place in self.genes.items())
        write_rows(inputs["genes"], [["gene", "chrom", "start", "end"], *places])
        inputs["phenotypes"] = self.write_table(folder / "traits.tsv", self.traits)
        if self.covariates:
            inputs["covariates"] = self.write_table(folder / "covariates.tsv", self.covariates)
        if self.edges:
            inputs["network"] = folder / "network.tsv"
            write_rows(inputs["network"], self.edges)
        return inputs

    def sets(self, hops=1, window=0, lone_genes=False) -> dict[str, tuple[set[str], np.ndarray]]:
        usable = np.flatnonzero(oracle.varies(self.codes()))
        owned = {g: np.intersect1d(self.variants_of(g, window), usable) for g in self.genes}
        found = oracle.neighborhoods(owned, self.edges, hops, lone_genes or not self.edges)
        return {center: (members, variants) for center, members, variants in found}

    def solve(self, trait: str, kernel="linear", poly_scale=None, **shape) -> dict[str, tuple]:
        """Each set's n_genes, n_variants, lrt and h2, with all covariates as fixed effects."""
        data = np.column_stack([self.traits[trait], *self.covariates.values()])
        study = self.with_samples(np.isfinite(data).all(1))
        columns = [np.ones(len(study.samples)), *study.covariates.values()]
        basis = linalg.orth(np.column_stack(columns), rcond=1e-10)
        r = oracle.residual(study.traits[trait], basis)
        codes, solved = study.codes(), {}
        for center, (members, variants) in study.sets(**shape).items():
            z = oracle.standardized(codes[variants])
            values, energy = oracle.spectrum(z, basis, r, kernel, poly_scale)
            fit = oracle.likelihood_ratio(values, energy, len(r) - basis.shape[1])
            solved[center] = (len(members), len(variants), *fit)
        return solved


def make_study(seed, samples=120, genes=30, per_gene=5, edges=45, frequency=0.5, missing=0.02):
    """Genes on two chromosomes that may overlap, with linked variants in and between them."""
    rng = np.random.default_rng(seed)
    count = genes * (per_gene + 1)
    frequencies = frequency * rng.uniform(0.05, 1, (count, 1))
    counts = rng.binomial(2, frequencies, (count, samples)).astype(np.uint8)
    for variant in np.flatnonzero(rng.random(count) < 0.5):
        copied = rng.random(samples) < rng.choice([0.7, 0.95, 1])
        counts[variant, copied] = counts[variant - 1, copied]
    causal = counts[rng.choice(count, 4)].sum(0)
    counts[rng.random(counts.shape) < missing] = MISSING
    variants = [(f"rs{v + 1}", str(1 + 2 * v // count), 100 * (v + 1)) for v in range(count)]
    places = {}
    for gene in range(genes):
        _, chromosome, start = variants[gene * (per_gene + 1)]
        places[f"G{gene}"] = (chromosome, start, start + 100 * int(rng.integers(1.5 * per_gene)))
    pairs = [(f"G{a}", f"G{int(genes * rng.random() ** 2)}") for a in rng.choice(genes, edges)]
    trait = 0.4 * causal + rng.normal(size=samples)
    return Study([f"s{i}" for i in range(samples)], variants, counts, places, pairs, {"y": trait})


def plant(study, center, share, seed):
    """A trait with `share` of its variance from all variants of one neighborhood."""
    rng = np.random.default_rng(seed)
    variants = study.sets()[center][1]
    genetic = rng.normal(size=len(variants)) @ (study.counts[variants] % 3)
    return share**0.5 * genetic / genetic.std() + (1 - share) ** 0.5 * rng.normal(
        size=len(genetic)
    )


def study_with_a_hit(n_noise, seed=41):
    """Its trait `hit` has one gene with all of the signal, and no other gene shares a variant."""
    study = make_study(seed, samples=150, genes=24, per_gene=2, edges=0)
    rng = np.random.default_rng(seed)
    study.counts = rng.binomial(2, 0.4, study.counts.shape).astype(np.uint8)
    study.genes = {gene: (c, start, start + 100) for gene, (c, start, _) in study.genes.items()}
    study.traits = {"hit": study.counts[0] + 0.5 * rng.normal(size=150)}
    study.traits |= {f"noise{t}": rng.normal(size=150) for t in range(n_noise)}
    return study


def study_of_batches(n_noise):
    """Each trait lacks another sample, and so is a batch. The first and the last have a hit."""
    study = study_with_a_hit(n_noise, seed=42)
    study.traits["other_hit"] = study.traits["hit"].copy()
    for sample, values in enumerate(study.traits.values()):
        values[sample] = np.nan
    return study


def as_flags(values: dict) -> list[str]:
    """A command line's spelling of inputs and parameters; None leaves one out."""
    flags = []
    for name, value in values.items():
        if value is not None:
            flags.append("--" + name.replace("_", "-"))
        if value is not None and value is not True:
            flags.append(",".join(value) if isinstance(value, list) else str(value))
    return flags


class Scanner:
    """Runs scans on the command line, each in a folder of its own."""

    def __init__(self, locinet, folder: Path) -> None:
        self.locinet, self.folder, self.count = locinet, folder, 0

    def run(self, study: Study, status=0, env=None, command="scan", **values):
        self.count += 1
        inputs = study.write(self.folder / f"scan{self.count}")
        return self.locinet(command, *as_flags({**inputs, **values}), status=status, env=env)

    def __call__(self, study: Study, **values) -> dict:
        """The result as JSON, by default with no permutations."""
        return json.loads(self.run(study, **{"permutations": 0, "format": "json", **values}).stdout)

    def explain(self, study: Study, **values) -> dict:
        return self(study, command="explain", permutations=None, **values)

    def refusal(self, study: Study, **values) -> str:
        return self.run(study, status=2, **values).stderr


def assert_agrees(rows: list[dict], solved: dict[str, tuple]) -> None:
    assert sorted(row["gene"] for row in rows) == sorted(solved)
    for row in rows:
        n_genes, n_variants, lrt, h2 = solved[row["gene"]]
        assert (row["n_genes"], row["n_variants"]) == (n_genes, n_variants), row
        assert abs(row["lrt"] - lrt) <= ALLOWED_ERROR * (1 + lrt), (row, lrt)
        assert lrt < 1 or abs(row["h2"] - h2) < 0.01, (row, h2)


def warnings_of(result: dict) -> dict[str, str]:
    return {warning["code"]: warning["detail"] for warning in result["warnings"]}


def dropped(section: dict) -> dict[str, int]:
    return {reason: tally["count"] for reason, tally in section.get("dropped", {}).items()}
