"""References: fetching them, and jobs that take their inputs from one."""

import gzip
import json
import random
import shutil
import zipfile
from hashlib import sha256
from pathlib import Path

import pytest
from make_mirror import make_mirror
from mirror import Mirror
from people import add_user

EXAMPLE = Path(__file__).parents[2] / "docs/example"
SITE = "https://maker.invalid/v1/"
FILES = {
    "genes": ["genes.tsv"],
    "network": ["network.tsv"],
    "pathways": ["pathways.gmt"],
    "panel": ["cohort.bed", "cohort.bim", "cohort.fam"],
    "variant_ids": ["cohort.bim"],
}
ENRICH = ["enrich", "--sumstats", EXAMPLE / "stature.tsv"]
BY_REFERENCE = ["--reference", "lab.json"]


def write_manifest(path="lab.json", start=SITE, **changes):
    inputs = {
        name: {"files": [start + file for file in files], "version": "1", "licence": "CC0"}
        for name, files in FILES.items()
    }
    for name, change in changes.items():
        inputs[name] = {**inputs.get(name, {}), **change}
    manifest = {"name": "lab", "species": "Made up", "build": "example", "inputs": inputs}
    Path(path).write_text(json.dumps(manifest))


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Serves the example as the files of lab.json, in the working folder."""
    mirror = Mirror(tmp_path / "mirror")
    mirror.site = mirror.folder / "maker.invalid/v1"
    shutil.copytree(EXAMPLE, mirror.site)
    monkeypatch.setenv("LOCINET_MIRROR", mirror.url)
    monkeypatch.setenv("LOCINET_REFERENCES", str(tmp_path / "store"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    write_manifest()
    yield mirror
    mirror.stop()


@pytest.fixture
def fetch(locinet, mirror):
    return lambda *flags, **options: locinet("references", "fetch", "lab.json", *flags, **options)


@pytest.fixture(scope="module")
def expected(locinet):
    """What the files give as flags."""
    flags = [f"--{name}={EXAMPLE / files[0]}" for name, files in FILES.items()]
    return locinet(*ENRICH, *flags[:4]).stdout


def stored(name):
    return Path("store/files/maker.invalid/v1") / name


def provenance(locinet, *arguments, **options):
    done = locinet(*arguments, "--dry-run", "--format=json", **options)
    return json.loads(done.stdout)["provenance"]


def test_two_commands_give_what_the_files_give(locinet, fetch, mirror, expected):
    assert "`locinet references fetch lab.json`" in locinet(*ENRICH, *BY_REFERENCE, status=2).stderr
    assert mirror.requests == []
    fetch()
    fetch()
    assert len(mirror.requests) == 6
    done = locinet(*ENRICH, *BY_REFERENCE)
    assert done.stdout == expected and "  lab, Made up, example\n" in done.stderr
    checksum = sha256((EXAMPLE / "genes.tsv").read_bytes()).hexdigest()
    assert stored("genes.tsv.sha256").read_text() == f"{checksum}  genes.tsv\n"
    used = provenance(locinet, *ENRICH, *BY_REFERENCE)
    assert used["inputs"]["genes"]["files"] == [{"name": "genes.tsv", "sha256": checksum}]
    assert used["inputs"]["panel"]["build"] == "example"
    credits = {"files": [SITE + "genes.tsv"], "version": "1", "licence": "CC0"}
    assert used["reference"]["inputs"]["genes"] == credits


def test_a_job_takes_only_what_it_needs_and_lacks(locinet, fetch):
    fetch()
    cohort = ["--genotypes", EXAMPLE / "cohort.bed", "--phenotypes", EXAMPLE / "traits.tsv"]
    Path("genes.txt").write_text("\n".join(gene_ids()[:20]))
    for arguments, filled in [
        (ENRICH, "genes network pathways panel"),
        ([*ENRICH, "--genes", EXAMPLE / "genes.tsv", "--without=network"], "pathways panel"),
        (["genes", *cohort], "genes"),
        (["scan", *cohort], "genes network"),
        (["rank", "--variants", EXAMPLE / "hits.txt"], "genes network pathways variant_ids"),
        (["rank", "--query-genes", "genes.txt"], "genes network pathways"),
    ]:
        used = provenance(locinet, *arguments, *BY_REFERENCE)
        assert list(used["reference"]["inputs"]) == filled.split()
        assert set(used["inputs"]) & set(FILES) <= {*filled.split(), "genes"}
    assert "needs --reference" in locinet(*ENRICH, "--without=network", status=2).stderr


def gene_ids():
    return [line.split()[0] for line in (EXAMPLE / "genes.tsv").read_text().splitlines()[1:]]


@pytest.mark.release_only
def test_parts_keep_the_reference(locinet, fetch):
    fetch()
    scan = ["scan", "--genotypes", EXAMPLE / "cohort.bed", "--phenotypes", EXAMPLE / "traits.tsv"]
    locinet(*scan, *BY_REFERENCE, "--permutations=10", "--part=1/1", "--output=part")
    merged = json.loads(locinet("merge", "part", "--format=json").stdout)
    assert merged["provenance"]["reference"]["name"] == "lab"


def test_local_files_need_no_fetch(locinet, mirror, expected):
    write_manifest(mirror.folder / "own.json", start="maker.invalid/v1/")
    arguments = [*ENRICH, "--reference", mirror.folder / "own.json"]
    assert locinet(*arguments).stdout == expected
    assert provenance(locinet, *arguments)["reference"]["inputs"]["genes"]["files"] == ["genes.tsv"]
    assert mirror.requests == []


def test_a_store_can_be_copied_and_serves_as_a_mirror(locinet, fetch, expected):
    fetch()
    shutil.copytree("store", "copy", copy_function=shutil.copy)
    fetch("--mirror", "store/files", env={"LOCINET_REFERENCES": "offline"})
    shutil.rmtree("store")
    for store in "copy", "offline":
        assert locinet(*ENRICH, *BY_REFERENCE, env={"LOCINET_REFERENCES": store}).stdout == expected


@pytest.mark.parametrize(
    "fault, message",
    [
        ("cut", "was cut"),
        ("no length", "does not say how long"),
        (404, "there is no file at"),
        (503, "HTTP status 503"),
        (302, "redirects to /moved"),
    ],
)
def test_a_failed_download_leaves_nothing_for_a_job(
    locinet, fetch, mirror, expected, fault, message
):
    mirror.faults["pathways.gmt"] = fault
    assert message in fetch(status=1).stderr
    assert not stored("pathways.gmt").exists()
    refusal = locinet(*ENRICH, *BY_REFERENCE, status=2).stderr
    assert "'pathways' of lab has not been fetched" in refusal
    fetch()
    assert locinet(*ENRICH, *BY_REFERENCE).stdout == expected
    half = (EXAMPLE / "pathways.gmt").stat().st_size // 2
    assert [part for name, part in mirror.requests if name in ("pathways.gmt", "moved")] == [
        None,
        f"bytes={half}-" if fault == "cut" else None,
    ]


def test_a_redirect_is_followed_on_request_and_resumes(locinet, fetch, mirror, expected):
    (mirror.site / "pathways.gmt").rename(mirror.folder / "moved")
    mirror.faults = {"pathways.gmt": 302, "moved": "cut"}
    assert "was cut" in fetch("--follow-redirects", status=1).stderr
    mirror.faults = {"pathways.gmt": 307}
    fetch("--follow-redirects")
    assert [bool(part) for name, part in mirror.requests if name == "moved"] == [False, True]
    assert locinet(*ENRICH, *BY_REFERENCE).stdout == expected


def test_a_redirect_leads_to_no_local_file(fetch, mirror):
    mirror.location = (EXAMPLE / "genes.tsv").as_uri()
    mirror.faults["genes.tsv"] = 302
    assert "cannot follow the redirects" in fetch("--follow-redirects", status=1).stderr
    assert not stored("genes.tsv").exists()


@pytest.mark.parametrize("between", ["changes", "is all there", "gets another part"])
def test_a_resumed_file_is_never_a_mixture(fetch, mirror, between):
    served = mirror.site / "network.tsv"
    mirror.faults["network.tsv"] = "cut"
    fetch(status=1)
    if between == "changes":
        served.write_text(served.read_text().replace("\t", " "))
    elif between == "is all there":
        shutil.copy(served, stored("network.tsv.part"))
    else:
        mirror.faults["network.tsv"] = "other part"
        assert "another part of the file" in fetch(status=1).stderr
    fetch()
    assert stored("network.tsv").read_bytes() == served.read_bytes()


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("network.tsv", b"<!DOCTYPE html><p>Sign in", "is a web page"),
        ("network.tsv", gzip.compress((EXAMPLE / "network.tsv").read_bytes())[:-99], "network.tsv"),
        ("cohort.bed", (EXAMPLE / "cohort.bed").read_bytes()[:-1], "truncated"),
    ],
)
def test_a_file_counts_only_once_its_reader_takes_it(
    locinet, fetch, mirror, expected, name, content, message
):
    (mirror.site / name).write_bytes(content)
    assert message in fetch(status=2).stderr
    assert "has not been fetched" in locinet(*ENRICH, *BY_REFERENCE, status=2).stderr
    shutil.copy(EXAMPLE / name, mirror.site)
    fetch()
    assert locinet(*ENRICH, *BY_REFERENCE).stdout == expected


def test_a_changed_file_is_refused(locinet, fetch, mirror):
    write_manifest(genes={"sha256": {"genes.tsv": "0" * 64}})
    assert "and the manifest has 000" in fetch(status=1).stderr
    assert not stored("genes.tsv").exists()
    write_manifest()
    fetch()
    changed = (EXAMPLE / "genes.tsv").read_text().replace("1", "2")
    for path in stored("genes.tsv"), mirror.site / "genes.tsv":
        path.write_text(changed)
    assert "has changed since it was fetched" in locinet(*ENRICH, *BY_REFERENCE, status=2).stderr
    assert "has changed since it was first fetched" in fetch(status=1).stderr
    locinet(*ENRICH, *BY_REFERENCE, status=2)
    shutil.copy(EXAMPLE / "genes.tsv", mirror.site)
    fetch()
    locinet(*ENRICH, *BY_REFERENCE, "--dry-run")


def test_sets_come_from_an_archive_and_from_strings_terms(locinet, fetch, mirror, expected):
    sets = [line.split("\t") for line in (EXAMPLE / "pathways.gmt").read_text().splitlines()]
    rows = [
        f"{gene}\t{category}\t{name}{category[3:]}\t{description}\n"
        for name, description, *genes in sets
        for gene in genes
        for category in ("Own", "Other")
    ]
    with zipfile.ZipFile(mirror.site / "terms.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        header = "#string_protein_id\tcategory\tterm\tdescription\n"
        archive.writestr("folder/terms.txt", header + "".join(rows))
    entry = {"files": [SITE + "terms.zip"], "unzip": ["terms.txt"], "keep": {"category": ["Own"]}}
    for change, message in [
        ({"unzip": ["absent.txt"]}, "holds no file absent.txt"),
        ({"files": [SITE + "pathways.gmt"]}, "not a whole zip archive"),
        ({"keep": {"kind": ["Own"]}}, "a header with the column 'kind'"),
        ({"keep": {"category": ["own"]}}, "no row of terms.txt has 'own'"),
    ]:
        write_manifest(pathways={**entry, **change})
        assert message in fetch(status=2).stderr
    write_manifest(pathways=entry)
    fetch()
    assert locinet(*ENRICH, *BY_REFERENCE).stdout == expected


def random_chain(rng, name, start, size, strand):
    """Its text, and for each old position the new one, base by base."""
    old, new, places = start, rng.randrange(50), {}
    lines = [f"chain 1 {name} 9999 + {old} 0 {name} {size} {strand} {new} 0 1"]
    for block in range(5):
        length, old_gap, new_gap = rng.randint(20, 60), rng.randrange(5), rng.randrange(5)
        for i in range(length):
            places[old + i + 1] = new + i + 1 if strand == "+" else size - (new + i)
        lines.append(f"{length} {old_gap} {new_gap}" if block < 4 else f"{length}\n")
        old, new = old + length + old_gap, new + length + new_gap
    return "\n".join(lines) + "\n", places


def test_a_panel_is_lifted_base_by_base(fetch, mirror):
    rng = random.Random(1)
    forward, reverse = (random_chain(rng, "chr1", *at) for at in [(3, 900, "+"), (330, 800, "-")])
    elsewhere = "chain 1 chr1 9999 + 700 720 chr2 900 + 0 20 3\n20\n"
    twice = "chain 1 chr1 9999 + 10 15 chr1 900 + 800 805 4\n5\n"
    (mirror.site / "a.chain").write_text(reverse[0] + forward[0] + elsewhere + twice)
    positions = [*range(1, 230), *range(325, 560), 710]
    (mirror.site / "a.bim").write_text("".join(f"1 rs{at} 0 {at} A C\n" for at in positions))
    write_manifest(variant_ids={"files": [SITE + "a.bim"], "lift": SITE + "a.chain"})
    fetch()
    (lifted,) = Path("store/ready").glob("*/a.bim")
    places = {**forward[1], **reverse[1]}
    for at, row in zip(positions, lifted.read_text().splitlines(), strict=True):
        new = 0 if 10 < at <= 15 else places.get(at, 0)
        assert row.split() == ["1" if new else "0", f"rs{at}", "0", str(new), "A", "C"]


@pytest.mark.release_only
def test_large_files_are_indexed_and_give_the_same(locinet, fetch, mirror):
    rng = random.Random(1)
    ids = gene_ids()
    edges = [f"{rng.choice(ids)} {rng.choice(ids)} {rng.randrange(705)}" for _ in range(400_000)]
    (mirror.site / "network.tsv").write_text(
        "protein1 protein2 combined_score\n" + "\n".join(edges)
    )
    rows = [line.split() for line in (EXAMPLE / "genes.tsv").read_text().splitlines()]
    features = ["##gff-version 3", "#!genome-build example"]
    for gene in (dict(zip(rows[0], row)) for row in rows[1:]):
        place = f"{gene['chrom']}\tx\t%s\t{gene['start']}\t{gene['end']}\t.\t-\t.\t"
        features.append(place % "gene" + f"ID=gene:{gene['gene']};Name={gene['symbol']}")
        features += [place % "exon" + f"Parent=gene:{gene['gene']}"] * 200
    (mirror.site / "genes.tsv").write_text("\n".join(features))
    fetch()
    indexes = list(Path("store/ready").glob("*/*.index"))
    assert len(indexes) == 2
    write_manifest("plain.json", start="mirror/maker.invalid/v1/")

    def run(manifest):
        result = json.loads(locinet(*ENRICH, "--reference", manifest, "--format=json").stdout)
        return result["rows"], result["summary"], result["warnings"]

    times = [index.stat().st_mtime_ns for index in indexes]
    parsed = run("plain.json")
    assert run("lab.json") == parsed
    assert [index.stat().st_mtime_ns for index in indexes] == times
    for index in indexes:
        index.write_bytes(index.read_bytes()[:-9])
    assert run("lab.json") == parsed


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"netwerk": {"files": ["a"]}}, "did you mean 'network'"),
        ({"genes": {"license": "CC0"}}, "genes: unknown field 'license'; did you mean 'licence'"),
        ({"genes": {"files": "genes.tsv"}}, "'files' must be a list"),
        ({"genes": {"files": [SITE + "../../../genes.tsv"]}}, "an address must be"),
        ({"genes": {"files": ["file:///genes.tsv"]}}, "an address must be"),
        ({"genes": {"files": ["genes.tsv", SITE + "genes.tsv"]}}, "of addresses, or of paths"),
        ({"genes": {"unzip": ["../genes.tsv"]}}, "without their folders"),
        ({"genes": {"sha256": {"other.tsv": "0" * 64}}}, "'sha256' must give"),
        ({"genes": {"files": ["genes.tsv"], "keep": {}}}, "'keep' is for files that have an"),
    ],
)
def test_a_bad_manifest_is_refused_before_any_fetch(fetch, mirror, changes, message):
    write_manifest(**changes)
    assert message in fetch(status=2).stderr
    assert mirror.requests == []


def test_the_built_in_manifests_are_whole(locinet, mirror):
    listed = json.loads(locinet("references", "list", "--format=json").stdout)["references"]
    assert {"human-grch37", "human-grch38-eas", "mouse", "yeast", "arabidopsis"} <= {
        reference["name"] for reference in listed
    }
    for reference in listed:
        assert reference["ready"] == {}
        Path("copy.json").write_text(locinet("references", "show", reference["name"]).stdout)
        inputs = json.loads(locinet("references", "show", "copy.json").stdout)["inputs"]
        assert all({"version", "licence", "citation"} <= set(entry) for entry in inputs.values())
        for address in inputs.get("panel", {"files": []})["files"]:
            assert reference["ancestry"] in address
    assert '"human-grch37"' in locinet("references", "show", "Human-GRCh37-EUR").stdout
    assert "human-grch38, " in locinet("references", "show", "human", status=2).stderr
    assert mirror.requests == []


def as_user(user):
    return {"LOCINET_SERVER": user.url, "LOCINET_TOKEN": user.token}


def test_an_administrator_publishes_to_all_users(locinet, mirror, server, expected):
    ana = add_user(server, "ana")
    publish = ["references", "publish", "lab.json"]
    assert "only an administrator" in locinet(*publish, env=as_user(ana), status=1).stderr
    refusal = locinet(*ENRICH, "--reference=lab", env=as_user(ana), status=2).stderr
    assert "no reference 'lab' is published" in refusal
    assert mirror.requests == [] and ana.get("/v1/datasets").json["total"] == 0
    for _ in range(2):
        locinet(*publish, env=as_user(server))
    assert ana.get("/v1/datasets").json["total"] == len(FILES)
    assert "Made up" in locinet("references", "list", env=as_user(ana)).stdout
    assert locinet(*ENRICH, "--reference=lab", env=as_user(ana)).stdout == expected
    assert locinet(*ENRICH, *BY_REFERENCE, env=as_user(ana)).stdout == expected
    flags = [*ENRICH, "--without=network,variant-ids"]
    remote = provenance(locinet, *flags, "--reference=lab", env=as_user(ana))
    assert remote["reference"] == provenance(locinet, *flags, *BY_REFERENCE)["reference"]

    ana.upload("stature", "sumstats", EXAMPLE / "stature.tsv")
    request = {"type": "enrich", "reference": "lab", "inputs": {"sumstats": "stature"}}
    job = ana.wait(ana.post("/v1/jobs", request).expect(201))
    assert job["reference"] == job["provenance"]["reference"]
    assert list(job["reference"]["inputs"]) == ["genes", "network", "pathways", "panel"]
    server.delete(f"/v1/datasets/{job['inputs']['network']}").expect(204)
    assert "must publish it again" in ana.post("/v1/jobs", request).problem(422)
    locinet("references", "withdraw", "lab", env=as_user(server))
    assert "an administrator can publish" in ana.post("/v1/jobs", request).problem(422)
    server.delete("/v1/references/lab").problem(404)
    assert server.get("/v1/audit", object="lab").json["total"] >= 2


def test_only_datasets_that_all_can_use_are_published(server):
    genes = server.upload("genes", "genes", EXAMPLE / "genes.tsv", build="hg19")

    def publish(name, build):
        inputs = {name: {"dataset": "genes", "files": ["genes.tsv"]}}
        body = {"name": "lab", "species": "S", "build": build, "inputs": inputs}
        return server.post("/v1/references", body)

    assert "shared with everyone" in publish("genes", "GRCh37").problem(422)
    server.request("PATCH", "/v1/datasets/genes", b'{"sharing": "everyone"}').expect(200)
    assert "of the kind 'network'" in publish("network", "GRCh37").problem(422)
    assert "must be GRCh38, but is hg19" in publish("genes", "GRCh38").problem(422)
    assert publish("genes", "GRCh37").expect(200)["inputs"]["genes"]["dataset"] == genes["id"]


@pytest.mark.release_only
def test_real_studies_with_the_built_in_references(locinet, build, mirror, shared_data):
    for name in "human-grch37", "yeast":
        make_mirror(build / "locinet", name, shared_data, mirror.folder)
        locinet("references", "fetch", name)
    human, gwas = ["--reference", "human-grch37"], shared_data / "gwas"
    rows = locinet("enrich", "--sumstats", gwas / "sumstats/ldl_ukb_chr16.z.tsv.gz", *human).rows
    assert "CETP" in rows[0]["top_genes"]
    scores = gwas / "gene-results/coronary_disease.genes.out.gz"
    assert locinet("enrich", "--gene-scores", scores, *human).rows[0]["name"] == "APOB"
    crohns = shared_data / "human/queries/crohns.txt"
    assert "another genome build" in locinet("rank", "--variants", crohns, *human, status=2).stderr
    cross = shared_data / "yeast/bloom2015"
    flags = ["--genotypes", cross, "--phenotypes", cross.with_suffix(".pheno"), "--traits=YPD"]
    plan = locinet("enrich", *flags, "--reference=yeast", "--dry-run", "--format=json").stdout
    assert json.loads(plan)["summary"]["inputs"]["pathways"]["sets"] == 200


def test_strings_terms_may_be_saved_again(locinet, tmp_path):
    rows = ["Term,Category,String Protein Id", '"GO:1",a,4932.A', "GO:2,a,4932.A", "GO:1,a,4932.B"]
    (tmp_path / "terms.csv").write_text("\n".join(rows))
    read = json.loads(locinet("inspect", tmp_path / "terms.csv", "--format=json").stdout)["files"]
    assert [read["terms.csv"][key] for key in ("kind", "sets", "memberships")] == ["pathways", 2, 3]


def test_fetching_what_is_ready_writes_nothing(fetch):
    fetch()
    Path("store/lock").unlink()
    fetch()
    assert not Path("store/lock").exists()
