"""How summary statistics meet an LD panel, seen through the job `genes`."""

import json
import random
from dataclasses import dataclass, replace

import numpy as np
import pytest
from inputs import VCF_COLUMNS, Inputs, dropped
from scipy import special

N_SAMPLES, ON_CHROMOSOME, IN_GENE, SPACING = 120, 600, 10, 10000


@dataclass(frozen=True)
class Row:
    id: str
    chrom: str
    pos: int
    p: float
    eaf: float
    a1: str = "G"
    a2: str = "A"


@dataclass
class Study:
    """A panel of two chromosomes, with a row for each of its variants."""

    locinet: object
    inputs: Inputs
    rows: list[Row]
    panel: list
    genes: object

    def write(self, rows, name="a.txt", columns="id chrom pos a1 a2 eaf p", header=None):
        lines = [" ".join(str(getattr(row, key)) for key in columns.split()) for row in rows]
        return self.inputs.write(name, "\n".join([header or columns, *lines]) + "\n")

    def command(self, *paths_and_flags, **options):
        flags = ["--panel", self.panel[0], "--genes", self.genes, "--window", 0]
        return self.locinet("genes", *flags, "--sumstats", *paths_and_flags, **options)

    def run(self, *paths_and_flags):
        """The summary, with each trait's `statistics` by gene, and the warnings' codes."""
        result = json.loads(self.command(*paths_and_flags, "--format", "json").stdout)
        summary = result["summary"]
        for row in result["rows"]:
            statistics = summary["traits"][row["trait"]].setdefault("statistics", {})
            statistics[row["gene"]] = row["statistic"]
        summary["warnings"] = {each["code"] for each in result["warnings"]} - {"build_unstated"}
        return summary

    def check(self, path, used, *flags, drops={}, warnings=set()):
        """That the job uses exactly the rows `used`, which are as the panel has them."""
        summary = self.run(path, *flags)
        assert summary["traits"]["a"]["statistics"] == statistics_of(used)
        assert dropped(summary["inputs"]["sumstats"][path.name]) == drops
        assert summary["warnings"] == warnings
        return summary

    def refusal(self, *paths_and_flags):
        return " ".join(self.command(*paths_and_flags, status=2).stderr.split())


def gene_of(row):
    return f"g{row.chrom}_{(row.pos // SPACING - 1) // IN_GENE}"


def statistics_of(rows):
    sums = {}
    for row in rows:
        sums[gene_of(row)] = sums.get(gene_of(row), 0) + special.ndtri(row.p / 2) ** 2
    return pytest.approx(sums, rel=1e-5)


@pytest.fixture(scope="module")
def study(locinet, build, tmp_path_factory):
    rng, inputs = np.random.default_rng(1), Inputs(build, tmp_path_factory.mktemp("panel"))
    rows = [
        Row(f"rs{c}{i:04}", str(c), (i + 1) * SPACING, rng.uniform(), rng.uniform(0.1, 0.9))
        for c in (1, 2)
        for i in range(ON_CHROMOSOME)
    ]
    calls = ["".join(map(str, rng.binomial(2, row.eaf, N_SAMPLES))) for row in rows]
    variants = [(row.id, row.chrom, row.pos, each) for row, each in zip(rows, calls)]
    panel = inputs.plink([f"f s{i}" for i in range(N_SAMPLES)], variants, "panel")
    width = (IN_GENE - 1) * SPACING
    genes = [f"{gene_of(r)} {r.chrom} {r.pos} {r.pos + width}\n" for r in rows[::IN_GENE]]
    return Study(locinet, inputs, rows, panel, inputs.write("genes.txt", "".join(genes)))


def test_order_strand_and_style_of_id_change_nothing(study):
    rng = random.Random(1)
    rows = []
    for row in rng.sample(study.rows, len(study.rows)):
        a1, a2 = rng.choice(["GA", "AG", "CT", "tc"])
        id_ = rng.choice([row.id, "NA", f"{row.chrom}:{row.pos}", f"rs9{row.id[2:]}"])
        rows.append(replace(row, id=id_, a1=a1, a2=a2, chrom=f"chr{row.chrom}"))
    summary = study.check(study.write(rows), study.rows)
    median = np.median([special.ndtri(row.p / 2) ** 2 for row in rows])
    assert summary["traits"]["a"]["lambda"] == pytest.approx(median / 0.454936, abs=2e-3)
    study.check(study.write(study.rows, columns="id p"), study.rows)
    spelled = [replace(row, id=f"{row.chrom}:{row.pos}_A/G") for row in study.rows]
    study.check(study.write(spelled, columns="id p"), study.rows)


@pytest.mark.parametrize("step", [1, -1])
def test_what_is_left_out_is_counted(study, step):
    same, contested, other_alleles, triallelic, *rest = study.rows
    rows = [same, same, contested, replace(contested, p=1e-9), replace(other_alleles, a1="C")]
    rows += [triallelic, replace(triallelic, a1="T", p=1e-9), *rest]
    rows += [Row(f"x{i}", "1", i * SPACING + 1, 0.5, 0.5) for i in range(7)]
    rows += [Row(f"y{i}", "3", SPACING, 0.5, 0.5) for i in range(2)]
    drops = {
        "repeated_variants": 3,
        "alleles_that_do_not_fit": 2,
        "not_in_panel": 7,
        "on_chromosomes_not_in_panel": 2,
    }
    study.check(study.write(rows[::step]), [same, triallelic, *rest], drops=drops)


def test_another_build_meets_by_id_alone(study):
    moved = [replace(row, pos=row.pos + SPACING) for row in study.rows]
    moved[5:8] = [replace(row, id="NA") for row in moved[5:8]]
    drops = {"positions_on_another_build": 2, "repeated_variants": 1}
    builds = ["--build", "GRCh37", "--build", "sumstats=GRCh38"]
    study.check(study.write(moved), study.rows[:5] + study.rows[8:], *builds, drops=drops)


def test_either_side_may_cover_less(study):
    imputed = [
        replace(row, id=f"{row.id}x{i}" if i else row.id, pos=row.pos + i)
        for row in study.rows[100:150]
        for i in range(20)
    ]
    study.check(study.write(imputed), study.rows[100:150], drops={"not_in_panel": 950})
    sparse = study.rows[::20]
    others = [Row(f"x{i}", str(3 + i % 20), i + 1, i / 2000 + 1e-9, 0.5) for i in range(2000)]
    drops = {"on_chromosomes_not_in_panel": 2000}
    study.check(study.write(sparse + others), sparse, drops=drops)


@pytest.mark.parametrize(
    "change, columns, cause",
    [
        (lambda r, i: replace(r, pos=r.pos + i % 25 * 40), "chrom pos p", "another genome build"),
        (lambda r, i: replace(r, pos=r.pos + (r.pos > 4e6)), "chrom pos p", "in some stretches"),
        (lambda r, i: replace(r, a1="GGC"[i % 3]), "chrom pos a1 a2 p", "another genome build"),
        (lambda r, i: replace(r, id=f"AX-{i}"), "id p", "The study has ids such as 'AX-0'"),
        (lambda r, i: replace(r, chrom=f"Gm{r.chrom}"), "chrom pos p", "(Gm1, Gm2) are not"),
        (lambda r, i: replace(r, a1="C"), "id a1 a2 p", "other alleles"),
        (lambda r, i: replace(r, id=f"rs1{i % 300:04}"), "id p", "several traits or tests"),
        (lambda r, i: replace(r, p=r.p * 1e-8), "id p", "belongs in `rank`"),
        (lambda r, i: replace(r, p=r.p / 20), "id p", "the largest p is 0.05"),
    ],
)
def test_refusals_name_the_cause(study, change, columns, cause):
    rows = [change(row, i) for i, row in enumerate(study.rows)]
    assert cause in study.refusal(study.write(rows, columns=columns))


@pytest.mark.parametrize("inflation, warnings", [(5, set()), (20, {"implausible_lambda"})])
def test_a_polygenic_study_is_no_list_of_hits(study, inflation, warnings):
    scale = inflation**0.5
    rows = [replace(r, p=2 * special.ndtr(scale * special.ndtri(r.p / 2))) for r in study.rows]
    study.check(study.write(rows), rows, warnings=warnings)


def test_another_ancestry(study):
    rng = np.random.default_rng(2)
    rows = [replace(r, eaf=rng.beta(9 * r.eaf, 9 * (1 - r.eaf))) for r in study.rows]
    study.check(study.write(rows), rows, warnings={"ancestry_differs"})


def test_a_p_of_zero_counts_as_the_smallest_other(study):
    first, second, *rest = study.rows
    used = [replace(first, p=1e-50), replace(second, p=1e-50), *rest]
    study.check(study.write([replace(first, p=0), *used[1:]]), used, warnings={"p_values_of_zero"})


def test_settings_name_the_columns(study):
    path = study.write(study.rows, columns="eaf chrom pos p", header="P K W sig")
    assert "chrom_column and pos_column" in study.refusal(path)
    places = ["--chrom-column", "K", "--pos-column", 3]
    study.check(path, study.rows, *places, "--p-column", "sig")
    assert "columns are P, K, W, sig" in study.refusal(path, *places, "--z-column", "score")
    bare = study.inputs.write("a.txt", "".join(f"{row.id} {row.p}\n" for row in study.rows))
    study.check(bare, study.rows, "--p-column", 2)


def test_a_gwas_vcf_of_two_studies(study):
    lines = ["##fileformat=VCFv4.2", "##FORMAT=<ID=LP,Number=A>", f"{VCF_COLUMNS} x y"]
    lines += [f"{r.chrom} {r.pos} . A G . . . LP 0 {-np.log10(r.p)}" for r in study.rows]
    path = study.inputs.write("a.vcf", "\n".join(lines).replace(" ", "\t"))
    assert "p_column" in study.refusal(path)
    study.check(path, study.rows, "--p-column", "y")


def by_chromosome(study, pattern):
    return [
        study.write([row for row in study.rows if row.chrom == c], pattern.format(c)) for c in "12"
    ]


def test_files_make_up_traits(study):
    whole, first = statistics_of(study.rows), statistics_of(study.rows[:ON_CHROMOSOME])

    def traits(*arguments):
        summary = study.run(*arguments)
        return {name: trait["statistics"] for name, trait in summary["traits"].items()}

    ldl, hdl = by_chromosome(study, "ldl_chr{}.glm.linear"), by_chromosome(study, "{}.hdl.txt")
    third = [replace(row, id=f"x{row.id}", chrom="3") for row in study.rows[:200]]
    off_panel = study.write([*third, replace(study.rows[0], chrom="3")], "ldl_chr3.glm.linear")
    assert traits(*ldl, off_panel) == {"ldl": whole}
    assert traits(ldl[1], *hdl, off_panel, ldl[0]) == {"ldl": whole, "hdl": whole}
    twins = [study.write(study.rows, name) for name in ("bmi.tsv", "bmi.txt")]
    assert traits(*twins, ldl[0]) == {"bmi": whole, "bmi_2": whole, "ldl_chr1": first}
    assert traits(*ldl, hdl[0], "--trait-names", "x,x,y") == {"x": whole, "y": first}
    assert study.run(ldl[0], hdl[1])["warnings"] == {"files_joined"}
    assert "chromosomes (3) are not" in study.refusal(*twins, off_panel)
    assert "3 names" in study.refusal(*ldl, "--trait-names", "x,y,z")


def test_the_summary_says_what_was_taken(study):
    path = study.write([*study.rows, Row("x", "1", 5, 0.5, 0.5)])
    said = " ".join(study.command(path).stderr.split())
    assert "sumstats table, 1,201 variants, ids from id, p from p" in said
    assert "1 sumstats: not in panel x" in said
    report = json.loads(study.locinet("inspect", "--format", "json", path, *study.panel).stdout)
    fit = report["fit"]["panel.bed and a.txt"]
    assert (fit["matched_by_id"], dropped(fit)) == (1200, {"not_in_panel": 1})


def test_a_server_gives_the_same(study, server):
    paths = [
        study.write(rows, f"ldl.{rows[0].chrom}.txt", "id p", "id sig")
        for rows in (study.rows[:ON_CHROMOSOME], study.rows[ON_CHROMOSOME:])
    ]
    parts = [server.upload(f"part{i}", "sumstats", path) for i, path in enumerate(paths)]
    assert [warning["code"] for warning in parts[0]["warnings"]] == ["columns_unknown"]
    whole = server.upload("whole", "sumstats", *paths)
    assert list(whole["summary"]["files"]) == [path.name for path in paths]
    others = {
        "panel": server.upload("panel", "genotypes", *study.panel)["id"],
        "genes": server.upload("genes", "genes", study.genes)["id"],
    }
    local = study.command(*paths, "--p-column", "sig").stdout
    for datasets in (parts, [whole]):
        given = {"sumstats": [dataset["id"] for dataset in datasets], **others}
        assert server.tsv(server.run("genes", given, window="0", p_column="sig")) == local


@pytest.mark.release_only
def test_real_studies(locinet, shared_data):
    folder = shared_data / "gwas"
    paths = [*sorted(folder.glob("sumstats/*")), *folder.glob("panel/*.bed")]
    report = json.loads(locinet("inspect", "--format", "json", *paths).stdout)
    assert [fit["matched_by_id"] for fit in report["fit"].values()] == [16013, 14883, 35634]
    [warning] = report["warnings"]
    assert warning["code"] == "ancestry_differs" and "bmi_eastasian" in warning["detail"]


def test_other_causes_of_small_p_values_are_named(study):
    halved = study.write([replace(row, p=row.p / 2) for row in study.rows])
    assert "one-sided" in study.refusal(halved)
    ratios = study.write(
        [replace(row, p=1.01, eaf=0.1) for row in study.rows], header="id chrom pos a1 a2 se beta"
    )
    assert "odds ratios" in study.refusal(ratios)
