"""Names of jobs and datasets, and what else can be changed in them."""

import email.message
import re
import unicodedata
from urllib.parse import quote

import pytest
from clients import on
from people import add_user, patch, share
from served_cohort import ENDLESS, INPUTS, upload_cohort

NAMES = {  # and how the names of their files begin
    "Crohn's disease": "Crohn's disease",
    "克罗恩病": "克罗恩病",
    "می\u200cخواهم": "می\u200cخواهم",
    "../../etc: 5% ?": "_._.._etc_ 5% _",
    '=1+1"; filename="x.exe': "=1+1_; filename=_x.exe",
    "-rf": "_rf",
    "🧬" * 128: "🧬" * 25,
}
VCF = (
    b"##fileformat=VCFv4.2\n##reference=GRCh38\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    b"1\t5\trs1\tA\tG\t.\t.\t.\n"
)


@pytest.fixture
def job(server, tiny_cohort):
    upload_cohort(server, tiny_cohort)
    return server.run("scan", INPUTS, permutations=5)


def file_names(answer):
    """The plain and the encoded one, as Python's parser of such headers reads them."""
    header = answer.headers["Content-Disposition"]
    assert header.isascii()
    names = []
    for pattern in r"; filename\*=[^;]*$", r'; filename="[^"]*"':
        message = email.message.Message()
        message["Content-Disposition"] = re.sub(pattern, "", header)
        names.append(message.get_filename())
    return names


def test_a_job_keeps_its_name_in_lists_and_downloads(server, job):
    path = f"/v1/jobs/{job['id']}"
    unnamed = file_names(server.get(f"{path}/results", format="tsv"))
    assert unnamed == [f"scan-{job['id'][:6]}-results.tsv"] * 2
    (trait,) = job["summary"]["traits"]
    for name, stem in NAMES.items():
        assert patch(server, path, name=name).expect(200)["name"] == name
        assert server.get("/v1/jobs", name=name).json["total"] == 1
        plain, encoded = file_names(server.get(f"{path}/results", format="csv"))
        assert encoded == f"{stem}-results.csv"
        assert re.fullmatch(r"\w[\w '()+,.=-]*-results\.csv", plain, re.ASCII)
        assert file_names(server.get(f"{path}/plots/qq.svg"))[1] == f"{stem}-{trait}-qq.svg"
    patch(server, path, name=" Me\u0301nie\u0300re\u3000").expect(200)
    assert server.get("/v1/jobs", search="MÉNIÈ").json["jobs"][0]["name"] == "Ménière"
    assert patch(server, path, sharing="everyone").json["name"] == "Ménière"
    assert "only admin" in patch(add_user(server, "ana"), path, name="mine").problem(403)
    renamed = patch(server, path, name=None).expect(200)
    assert (renamed["name"], renamed["sharing"]) == (None, "everyone")

    for name in "", " \u200b", "a" * 129, "a\r\nX: y", "\x1b[2J", "\x9b2J", "a\u202evsc.exe", 7:
        assert "name" in patch(server, path, name=name).problem(422)
        request = {"type": "scan", "name": name, "inputs": INPUTS}
        assert "name" in server.post("/v1/jobs", request).problem(422)
    patch(server, path, name="all or none", groups=["nobody"]).problem(422)
    assert server.get(path).json == renamed


def test_a_dataset_is_found_by_any_name(server, job, locinet, tiny_cohort):
    ana = add_user(server, "ana")
    for name in (name for name in NAMES if "/" not in name):
        dataset = server.upload(name, "genes", tiny_cohort / "genes.tsv")
        assert server.get(f"/v1/datasets/{quote(name)}").json == dataset
    server.upload("genes 2", "genes", tiny_cohort / "cohort.fam", status="failed")
    assert "another" in patch(server, "/v1/datasets/genes", name="network").problem(409)
    for name in "a/b", "..", None:
        assert "name" in patch(server, "/v1/datasets/genes", name=name).problem(422)
    assert patch(server, "/v1/datasets/genes", name="genes 2").json["id"] == job["inputs"]["genes"]

    locinet("datasets", "rename", "genes 2", "gènes", env=on(server))
    locinet("datasets", "share", "gènes", "--everyone", env=on(server))
    assert "gènes" in locinet("datasets", "show", "admin/gènes", env=on(ana)).stdout
    again = server.run("scan", {**INPUTS, "genes": "ge\u0300nes"}, permutations=5)
    assert server.tsv(again) == server.tsv(job)

    locinet("jobs", "rename", job["id"], "克罗恩病", env=on(server))
    lines = locinet("jobs", "list", env=on(server)).stdout.splitlines()
    starts = [re.split("owner|admin", line)[0] for line in lines]
    widths = {sum(1 + (unicodedata.east_asian_width(c) == "W") for c in each) for each in starts}
    assert "克罗恩病" in lines[2] and len(widths) == 1


def test_a_build_is_corrected(server, job, locinet):
    for name, build in ("genotypes", "GRCh38"), ("genes", "hg19"):
        locinet("datasets", "set-build", name, build, env=on(server))
    failed = server.wait(server.submit("scan", INPUTS, permutations=5), "failed")
    assert "hg19" in failed["error"]["detail"]
    assert patch(server, "/v1/datasets/genes", build="hg38").json["build"] == "hg38"
    assert server.tsv(server.run("scan", INPUTS, permutations=5)) == server.tsv(job)
    assert patch(server, "/v1/datasets/genes", build=None).json["build"] is None

    parts = [("name", "v"), ("kind", "variants"), ("build", "hg38"), ("file", ("v.vcf", VCF))]
    server.post_form(parts, wait=60).expect(201)
    assert "is GRCh38, not hg19" in patch(server, "/v1/datasets/v", build="hg19").problem(422)
    dataset = patch(server, "/v1/datasets/v", build=None).expect(200)
    assert dataset["build"] == dataset["summary"]["build"] == "GRCh38"


def test_a_needed_dataset_names_the_jobs_that_one_may_see(server, tiny_cohort):
    ana, ben = (add_user(server, name, groups=["lab"]) for name in ("ana", "ben"))
    datasets = upload_cohort(ana, tiny_cohort)

    def start(user, name):
        inputs = {key: dataset["id"] for key, dataset in datasets.items()}
        request = {"type": "scan", "name": name, "inputs": inputs, "parameters": ENDLESS}
        return user.post("/v1/jobs", request).expect(201)

    own = start(ana, "Crohn's")
    refusal = ana.delete("/v1/datasets/genes").problem(409)
    assert refusal.endswith(f"""1 unfinished job: "Crohn's" ({own['id']}); wait, or cancel""")
    assert patch(ana, "/v1/datasets/genes", build="hg19").problem(409) == refusal
    for dataset in datasets.values():
        share(ana, dataset, "lab")
    others = start(ben, "secret")
    refusal = ana.delete("/v1/datasets/genes").problem(409)
    assert "and 1 more" in refusal and "private" in refusal
    assert "secret" not in refusal and others["id"] not in refusal
    share(ben, others, "lab")
    assert "secret" in ana.delete("/v1/datasets/genes").problem(409)
