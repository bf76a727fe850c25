"""`locinet scan --part` and `locinet merge`."""

import json
import shutil

import numpy as np
import pytest
from make_cohort import BED_MAGIC, pack, unpack, write_rows
from make_families import draw_odd_traits, make_families, write_traits

pytestmark = pytest.mark.numerical

FILES = {"genotypes": "cohort.bed", "phenotypes": "traits.tsv", "genes": "genes.tsv"}


def flags_for(folder, **files):
    return [f"--{name}={folder / file}" for name, file in {**FILES, **files}.items()]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("null", ["size_matched", "self_contained"])
def test_merged_parts_give_the_bytes_of_one_run(locinet, root, tmp_path, null):
    """With principal components, and with traits that form two groups of samples."""
    example = root / "docs/example"
    variants = [line.split()[1] for line in (example / "cohort.bim").open()]
    (tmp_path / "few.txt").write_text("\n".join(variants[:200]))
    header, *rows = (example / "traits.tsv").read_text().splitlines()
    rows[150:] = [row.rpartition("\t")[0] + "\tNA" for row in rows[150:250]]
    (tmp_path / "traits.tsv").write_text("\n".join([header, *rows]))
    files = {"network": "network.tsv", "phenotypes": tmp_path / "traits.tsv"}
    scan = ["scan", *flags_for(example, **files), "--extract", tmp_path / "few.txt"]
    scan += ["--permutations=10", "--pcs=2", "--null-model", null]
    whole = locinet(*scan, "--tables", tmp_path / "whole")
    for number in 1, 2, 3:
        locinet(*scan, f"--part={number}/3", f"--threads={number}", f"--output={tmp_path}/{number}")
    merged = locinet("merge", "3", "1", "2", "--tables", "merged", cwd=tmp_path)
    assert (merged.stdout, merged.stderr) == (whole.stdout, whole.stderr)
    assert contents(tmp_path / "merged") == contents(tmp_path / "whole")


@pytest.mark.parametrize("samples", [500, pytest.param(10_001, marks=pytest.mark.long)])
def test_parts_with_a_kinship_give_the_bytes_of_one_run(locinet, tmp_path, samples):
    """Each variant is a gene. The first three are causal and in LD, which the merge has to find."""
    make_families(tmp_path, samples, 320)
    bed = tmp_path / "cohort.bed"
    counts = unpack(bed.read_bytes(), samples).copy()
    counts[:3] = np.random.default_rng(1).binomial(2, 0.4, samples)
    bed.write_bytes(BED_MAGIC + pack(counts))
    traits = draw_odd_traits(np.random.default_rng(2), bed, 2) + counts[:1].T
    write_traits(tmp_path / "traits.tsv", bed, traits)
    variants = [line.split() for line in (tmp_path / "cohort.bim").open()]
    write_rows(
        tmp_path / "genes.tsv",
        [("gene", "chrom", "start", "end"), *((v, c, p, p) for c, v, _, p, *_ in variants)],
    )
    scan = ["scan", *flags_for(tmp_path), "--permutations=20", "--format=json"]
    whole = locinet(*scan).stdout
    for number in 1, 2:
        locinet(*scan[:-1], f"--part={number}/2", f"--output={tmp_path}/{number}")
    assert locinet("merge", "2", "1", "--format=json", cwd=tmp_path).stdout == whole
    result = json.loads(whole)
    for report in result["summary"]["traits"].values():
        assert report["kinship"]["h2"] > 0
        assert report["kinship"]["leaves_chromosome_out"] == (samples > 10_000)
    assert any(row["redundant_with"] for row in result["rows"])


@pytest.fixture
def part(locinet, tiny_cohort, tmp_path):
    """Makes a part of a scan of the files in `inputs/`, and returns its name."""
    shutil.copytree(tiny_cohort, tmp_path / "inputs")

    def make(name, which, *flags, **options):
        inputs = flags_for(tmp_path / "inputs", network="network.tsv")
        flags = ("--permutations=8", "--part", which, "--output", name, *flags)
        locinet("scan", *inputs, *flags, cwd=tmp_path, **options)
        return name

    return make


@pytest.fixture
def merge(locinet, tmp_path):
    return lambda *words, status=2: locinet("merge", *words, status=status, cwd=tmp_path)


def test_merge_names_what_is_wrong(part, merge, tmp_path):
    a, b, c = (part(name, f"{number}/3") for number, name in enumerate("abc", 1))
    assert (tmp_path / a).stat().st_mode & 0o077 == 0
    whole = (tmp_path / c).read_bytes()
    (tmp_path / "again").write_bytes(whole)
    (tmp_path / "short").write_bytes(whole[:-1])
    (tmp_path / "flipped").write_bytes(whole[:-99] + bytes([whole[-99] ^ 1]) + whole[-98:])
    (tmp_path / "empty").touch()
    for words, cause in [
        ([a, c], "part 2 of 3 is missing"),
        ([part("ninth", "4/9")], "parts 1-3,5-9 of 9 are missing"),
        ([a, b, c, "again"], "part 3 is repeated, as c and again"),
        ([a, b, "short"], "short is cut short or damaged (run --part 3/3 again)"),
        ([a, b, "flipped"], "flipped is cut short or damaged"),
        ([a, b, "empty"], "empty is no part (it is cut short"),
        ([a, b, c, "inputs/genes.tsv"], "genes.tsv is no part (it is another kind of file)"),
        ([a, b, "absent"], "absent is no part (cannot open it"),
        ([a, b, "ninth"], "ninth is one of 9 parts"),
        ([part("seed", "1/3", "--seed=7"), b, c], "seed is of another job than "),
        ([b, c, "seed"], "(parameters.seed is 7, not "),
        ([a, b, c, "--output", c], "it is one of the inputs"),
        ([a, b, c, "--keep", "inputs/traits.tsv"], "made without --keep"),
    ]:
        assert cause in merge(*words).stderr

    expected = merge(a, b, c, status=0).stdout
    assert merge(a, b, part("flipped", "3/3"), status=0).stdout == expected


def test_merge_needs_no_memory_for_the_tests(locinet, part, merge, tmp_path):
    scan = ["scan", *flags_for(tmp_path / "inputs"), "--permutations=0", "--kernel=poly", "--pcs=0"]
    needed = json.loads(locinet(*scan, "--dry-run", "--format=json", "--threads=1").stdout)
    budget = f"--memory-gb={(needed['summary']['estimate']['memory_bytes'] - 10000) / 1e9}"
    assert "even on one thread" in locinet(*scan, budget, status=2).stderr
    locinet(*scan, "--part=1/1", f"--output={tmp_path}/a")
    assert merge("a", budget, status=0).stdout == locinet(*scan).stdout


def test_merge_takes_inputs_that_have_moved_but_not_changed(part, merge, tmp_path):
    a, b = part("a", "1/2"), part("b", "2/2")
    expected = merge(a, b, status=0).stdout
    genes = (tmp_path / "inputs/genes.tsv").rename(tmp_path / "genes.tsv")
    assert "say where it is now with --genes" in merge(a, b).stderr
    assert merge(a, b, "--genes", genes, status=0).stdout == expected

    (tmp_path / "inputs/genes.tsv").write_text(genes.read_text() + "\n")
    assert "here inputs.genes.files[genes.tsv].sha256 is " in merge(a, b).stderr
    assert "inputs.genes.files[genes.tsv].sha256 is " in merge(a, part("other", "2/2")).stderr


def test_merge_refuses_parts_of_another_processor(part, merge, tmp_path):
    a = part("a", "1/2")
    if b'"instruction_set":"blas"' in (tmp_path / a).read_bytes():
        pytest.skip("needs a processor with a second instruction set")
    assert "instruction_set is " in merge(a, part("b", "2/2", env={"LOCINET_ISA": "blas"})).stderr


def test_part_refuses_what_cannot_work(locinet, tiny_cohort, tmp_path):
    output = f"--output={tmp_path / 'part'}"
    for flags, cause in [
        *(([f"--part={text}", output], "expected I/N") for text in ("0/2", "3/2", "1", "1/1001")),
        (["--part=1/2"], "needs --output"),
        (["--part=1/2", output, "--tables=all"], "give it to `locinet merge`"),
        (["--part=1/2", output, "--keep=/dev/stdin"], "save it as a file"),
    ]:
        assert cause in locinet("scan", *flags_for(tiny_cohort), *flags, status=2, input="").stderr
    assert not list(tmp_path.iterdir())
