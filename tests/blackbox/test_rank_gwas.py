"""A ranking that starts from summary statistics."""

import pytest
from inputs import dropped
from ranking import Outcome, Study, position_of, write_rows
from scipy import stats

HEADER = ("SNP", "CHR", "BP", "P")


class Gwas:
    def __init__(self, folder):
        study = Study(3, n_variants=300)
        self.p = {variant: study.rng.uniform(1e-3, 1) for variant in study.variants}
        self.p |= dict(zip(study.variants[::15], [1e-9, 4.9e-8, 5e-8, 1e-6, 1e-300] * 4))
        self.rows = [(f"rs{i}", 1, position_of(v), p) for i, (v, p) in enumerate(self.p.items())]
        self.path = write_rows(folder / "gwas.tsv", [HEADER, *self.rows])
        self.problem = study.problem
        self.flags = ["rank", *study.flags(folder, [])[3:], "--random-sets", 0]

    def expected(self, threshold):
        hits = [variant for variant, p in self.p.items() if p < threshold]
        return pytest.approx(self.problem.probabilities(hits))


@pytest.fixture
def gwas(tmp_path):
    return Gwas(tmp_path)


@pytest.mark.parametrize("name", ["sumstats", "variants"])
def test_a_whole_study_gives_its_hits(locinet, tmp_path, gwas, name):
    outcome = Outcome(locinet, tmp_path, *gwas.flags, f"--{name}", gwas.path)
    assert outcome.column("probability") == gwas.expected(5e-8)
    read = outcome.summary["inputs"][name]
    assert (read["under_p_threshold"], dropped(read)) == (12, {"not_under_p_threshold": 288})
    assert outcome.parameters["p_threshold"] == 5e-8
    assert "hits_were_filtered" not in outcome.warnings
    wider = Outcome(locinet, tmp_path, *gwas.flags, f"--{name}", gwas.path, "--p-threshold", 1e-5)
    assert wider.column("probability") == gwas.expected(1e-5)


def test_a_list_of_hits_is_cut_only_on_request_and_with_a_warning(locinet, tmp_path, gwas):
    hits = write_rows(tmp_path / "hits.tsv", [HEADER, *(r for r in gwas.rows if r[3] < 1e-5)])
    whole = Outcome(locinet, tmp_path, *gwas.flags, "--variants", hits)
    assert whole.column("probability") == gwas.expected(1e-5)
    assert whole.parameters["p_threshold"] is None
    for words in ["--sumstats", hits], ["--variants", hits, "--p-threshold", 5e-8]:
        cut = Outcome(locinet, tmp_path, *gwas.flags, *words)
        assert cut.column("probability") == gwas.expected(5e-8)
        assert "only 12 of its 20" in cut.warnings["hits_were_filtered"]


@pytest.mark.parametrize("largest_p, threshold", [(1, 5e-8), (1e-5, 1e-5)])
def test_a_pipe_is_cut_only_if_it_is_a_whole_study(locinet, gwas, largest_p, threshold):
    rows = [HEADER, *(row for row in gwas.rows if row[3] < largest_p)]
    text = write_rows(gwas.path, rows).read_text()
    found = locinet(*gwas.flags, "--variants", "/dev/stdin", input=text).rows
    assert {row["pathway"]: float(row["probability"]) for row in found} == gwas.expected(threshold)


def test_ids_and_z_scores_in_a_named_column(locinet, tmp_path, gwas):
    scores = [(row[0], -stats.norm.isf(row[3] / 2)) for row in gwas.rows]
    path = write_rows(tmp_path / "z.tsv", [("SNP", "mine"), *scores])
    ids = write_rows(tmp_path / "ids.bim", [(1, r[0], 0, r[2], "A", "G") for r in gwas.rows])
    words = ["--sumstats", path, "--z-column", "mine", "--variant-ids", ids, "--p-threshold", 1e-5]
    outcome = Outcome(locinet, tmp_path, *gwas.flags, *words)
    assert outcome.column("probability") == gwas.expected(1e-5)


def test_refusals(locinet, tmp_path, gwas):
    def refusal(*words):
        return locinet(*gwas.flags, *words, status=2).stderr

    weak = write_rows(tmp_path / "weak.tsv", [HEADER, *(r for r in gwas.rows if r[3] > 1e-7)])
    assert "the smallest is 1e-06; raise p_threshold" in refusal("--sumstats", weak)
    builds = ["--build", "sumstats=hg19", "--build", "eqtl=hg38"]
    assert "use files of one build" in refusal("--sumstats", gwas.path, *builds)
    assert "different studies" in refusal("--sumstats", gwas.path, weak)
    assert "needs one query" in refusal("--sumstats", gwas.path, "--variants", weak)
    assert "needs one query" in refusal()
