"""The summary on standard error, against the full account of the same run."""

import json
import re

import pytest
from make_cohort import SHAPES, make_cohort

STUDY = "--genotypes cohort --phenotypes traits.tsv --genes genes.tsv --network network.tsv".split()


@pytest.fixture
def told(locinet, root):
    """Runs a job, and gives its JSON and each block of its summary as rows of cells."""

    def run(*arguments, cwd=root / "docs/example"):
        done = locinet(*arguments, "--format=json", cwd=cwd)
        blocks = [block.splitlines() for block in done.stderr.split("\n\n")]
        cells = {b[0]: [re.split(r"  +", line.strip()) for line in b[1:]] for b in blocks}
        return json.loads(done.stdout), cells

    return run


def records(block):
    return [dict(zip(block[0], row, strict=True)) for row in block[1:]]


@pytest.mark.release_only
def test_a_scan_leads_with_its_best_trait(told):
    result, blocks = told("scan", *STUDY, "--permutations=3", "--traits=noise,growth")
    assert list(blocks)[:3] == ["Result", "Read", "Dropped"]
    assert list(blocks)[-1].startswith("locinet: warning: ")
    tops = sorted((row for row in result["rows"] if row["rank"] == 1), key=lambda row: row["p"])
    for line, top in zip(records(blocks["Result"]), tops, strict=True):
        trait = result["summary"]["traits"][top["trait"]]
        assert line == {
            "trait": top["trait"],
            "samples": f"{trait['samples']['used']:,}",
            "variants": "3,417",
            "PCs": "0",
            "neighborhoods": "500",
            "permutations": "3",
            "lambda": f"{trait['lambda']:.3g}",
            "significant": str(trait["significant"]["neighborhoods"]),
            "top p": f"{top['p']:.3g}",
            "top gene": f"{top['gene']} ({top['symbol']})",
        }
    assert ["genotypes", "PLINK 1, 1,200 samples, 3,417 variants"] in blocks["Read"]
    assert [row[:2] for row in blocks["Dropped"]] == [["23", "samples: missing trait (growth)"]]


def test_a_ranking_and_an_explanation(told):
    flags = "--variants hits.txt --pathways pathways.gmt --eqtl eqtl/liver.tsv eqtl/blood.tsv"
    result, blocks = told("rank", *flags.split(), "--random-sets=100")
    [line] = records(blocks["Result"])
    assert list(line)[:-2] == ["variants", "linked", "loci", "pathways", "significant"]
    assert line["top pathway"] == "{pathway} ({name})".format(**result["rows"][0])
    assert ["eqtl", "2 files, 1,385 links, 2 tissues"] in blocks["Read"]
    n_unlinked = result["summary"]["query"]["dropped"]["without_link"]["count"]
    assert [str(n_unlinked), "query: without link"] in [row[:2] for row in blocks["Dropped"]]

    result, blocks = told("explain", *STUDY, "--traits=growth", "--centers=EXG0350")
    [line] = records(blocks["Result"])
    assert list(line)[3:-2] == ["h2", "PCs", "genes", "tested", "in Lasso", "CV R2"]
    assert line["top variant"].startswith(result["rows"][0]["variant"])


def test_many_traits_share_their_lines(told, tmp_path):
    make_cohort(SHAPES["tiny"], tmp_path)
    samples = [line.split()[1] for line in (tmp_path / "cohort.fam").read_text().splitlines()]
    lines = [["IID", *(f"t{t}" for t in range(30))]]
    for s, sample in enumerate(samples):
        lines.append([sample, *("NA" if s < t else str(s * s % (31 + t)) for t in range(30))])
    (tmp_path / "traits.tsv").write_text("".join("\t".join(line) + "\n" for line in lines))
    network = (tmp_path / "network.tsv").read_text()
    (tmp_path / "network.tsv").write_text(network + network.splitlines(keepends=True)[-1] * 2)

    _, blocks = told("scan", *STUDY, "--dry-run", cwd=tmp_path)
    plan = records(blocks["Plan (the first 25 of 30 traits)"])
    assert [line["samples"] for line in plan] == [str(301 - t) for t in range(25)]
    dropped = [row[:2] for row in blocks["Dropped"]]
    assert ["1-29", "samples: missing trait (each of 29 traits)"] in dropped
    assert ["2", "network: edges repeated"] in dropped
