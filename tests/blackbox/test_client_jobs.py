"""A job's command with --server: the same line, the same bytes."""

import json
import re
import signal
from pathlib import Path

import pytest
from clients import ENDLESS_SCAN, SCAN, OnTerminal, on, without_notes
from daemon import eventually
from make_cohort import SHAPES, make_cohort
from people import add_user, share
from served_cohort import FILES, upload_cohort

pytestmark = pytest.mark.usefixtures("in_two_trait_cohort")


@pytest.fixture
def same(locinet, server):
    """Runs a line here and on the server, and requires the same of both."""

    def run(*arguments, status=0):
        here = locinet(*arguments, status=status)
        there = locinet(*arguments, status=status, env=on(server))
        assert (there.stdout, without_notes(there.stderr)) == (here.stdout, here.stderr)
        return there

    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def n_datasets(server):
    return server.get("/v1/datasets").json["total"]


def test_a_scan_has_the_same_outputs(same):
    top = same(*SCAN).rows[0]["gene"]
    assert json.loads(same(*SCAN, "--format", "json").stdout)["provenance"]["inputs"]
    assert len(json.loads(same(*SCAN, "--detail", top).stdout)) == 2
    assert same(*SCAN, "--format", "csv").stdout.startswith("\ufefftrait,")
    assert "note" not in same(*SCAN, "--quiet").stderr


def lines(root):
    example = root / "docs/example"
    rank = ["rank", "--variants", example / "hits.txt", "--pathways", example / "pathways.gmt"]
    rank += ["--eqtl", *sorted(example.glob("eqtl/*")), "--network", example / "network.tsv"]
    center = Path("network.tsv").read_text().splitlines()[1].split("\t")[0]
    return {
        "scan": SCAN,
        "rank": [*rank, "--random-sets", "50"],
        "explain": ["explain", *SCAN[1:-2], "--centers", center, "--epistasis", "--max-pairs=50"],
    }


@pytest.mark.parametrize("job_type", ["scan", "rank", "explain"])
def test_all_tables_and_plots_are_the_same(locinet, server, root, job_type):
    line = lines(root)[job_type]
    folders = ["--tables"] if job_type == "explain" else ["--tables", "--plots"]
    here = locinet(*line, *(f"{flag}=here" for flag in folders))
    there = locinet(*line, *(f"{flag}=there" for flag in folders), env=on(server))
    assert (there.stdout, without_notes(there.stderr)) == (here.stdout, here.stderr)
    assert len(contents("here")) > 2 and contents("there") == contents("here")


def test_a_result_of_several_pages(same, tmp_path):
    make_cohort(SHAPES["tiny"], tmp_path, traits=130)
    assert len(same("scan", *SCAN[1:7], "--permutations=0", "--pcs=0").rows) > 10000


def test_a_dry_run_queues_nothing(locinet, server):
    line = [*SCAN, "--dry-run", "--format", "json", "--threads", "2"]
    here, there = (json.loads(locinet(*line, env=env).stdout) for env in ({}, on(server)))
    assert there["summary"]["estimate"] and there["summary"] == here["summary"]
    assert server.get("/v1/jobs").json["total"] == 0


def test_failures_are_the_same(same, server):
    same(*SCAN, "--hops", "-1", status=2)
    same(*SCAN[:3], status=2)
    same(*SCAN, "--output", "traits.tsv", status=2)
    assert n_datasets(server) == 0
    assert "no_such" in same(*SCAN, "--traits", "no_such", status=2).stderr
    Path("traits.tsv").write_bytes(b"\0\1")
    assert "traits.tsv" in same(*SCAN, status=2).stderr


def test_only_what_the_server_lacks_is_uploaded(same, server):
    def uploads(*more):
        return re.findall(r"uploaded (\S+)", same(*SCAN, *more).stderr)

    server.upload("mine", "network", Path("network.tsv"))
    server.upload("placed", "genes", Path("genes.tsv"), build="GRCh38")
    assert uploads() == ["cohort.bed", "traits.tsv", "genes.tsv"]
    assert uploads() == []
    assert uploads("--build", "GRCh38") == ["cohort.bed"]
    with open("traits.tsv", "a") as traits:
        traits.write("\n")
    assert uploads() == ["traits.tsv"]


def test_a_build_that_the_file_states_needs_no_second_upload(same, server):
    rows = [line.split("\t") for line in Path("genes.tsv").read_text().splitlines()[1:]]
    features = [f"{r[-3]}\t.\tgene\t{r[-2]}\t{r[-1]}\t.\t+\t.\tID={r[0]}\n" for r in rows]
    Path("genes.gff3").write_text("##gff-version 3\n#!genome-build GRCh38\n" + "".join(features))
    assert server.upload("genes", "genes", Path("genes.gff3"))["build"] == "GRCh38"
    line = [word.replace("genes.tsv", "genes.gff3") for word in SCAN]
    assert "uploaded genes" not in same(*line).stderr


def test_sample_lists_pipes_and_odd_names(locinet, same, server):
    ids = [line.split()[1] for line in Path("cohort.fam").read_text().splitlines()]
    Path("é keep; a\\b.txt").write_text("\n".join(ids[:200]) + "\n")
    table = same(*SCAN, "--keep", "é keep; a\\b.txt").stdout
    piped = [*SCAN, "--keep", "/dev/stdin"]
    assert locinet(*piped, input="\n".join(ids[:200]), env=on(server)).stdout == table


def test_datasets_by_reference(locinet, server):
    owner, other = (add_user(server, name, groups=["lab"]) for name in ("owner", "other"))
    datasets = upload_cohort(owner, Path())
    line = ["scan", "--permutations=2", *(f"--{name}=dataset:owner/{name}" for name in FILES)]
    assert "owner/genotypes" in locinet(*line, env=on(other), status=2).stderr
    assert "--server" in locinet(*line, status=2).stderr
    for dataset in datasets.values():
        share(owner, dataset, "lab")
    assert locinet(*line, env=on(other)).stdout == locinet(*SCAN).stdout
    assert "uploaded" not in locinet(*SCAN, env=on(other)).stderr
    for mistake, message in [
        ("--aliases=dataset:genes", "not of the kind 'aliases'"),
        ("--aliases=dataset:lost", '--aliases: you have no dataset with the id or name "lost"'),
        ("--aliases=dataset:", "is not a dataset's"),
        ("--genes=dataset:genes", "cannot be joined"),
    ]:
        assert message in locinet(*SCAN, mistake, env=on(owner), status=2).stderr


def test_limits_of_the_server(locinet, start_server):
    server = start_server(config="[limits]\nupload_mb = 1\n")
    Path("traits.tsv").write_bytes(b"a\t1\n" * 2_000_000)
    assert "cannot upload traits.tsv" in locinet(*SCAN, env=on(server), status=2).stderr


def test_detach_and_return(locinet, server):
    assert "--detach" in locinet(*SCAN, "--detach", "--output=a", env=on(server), status=2).stderr
    assert "--server" in locinet(*SCAN, "--detach", status=2).stderr
    job = locinet(*SCAN, "--detach", "--name", "first", env=on(server)).stdout.strip()
    here = locinet(*SCAN)
    for command in ("follow", "results"):
        there = locinet("jobs", command, job, env=on(server))
        assert (there.stdout, there.stderr) == (here.stdout, here.stderr)
    assert server.get(f"/v1/jobs/{job}").json["name"] == "first"
    trait = here.rows[0]["trait"]
    assert locinet("explain", "--scan", job, "--trait", trait, env=on(server)).rows


def test_the_bar_and_ctrl_c(build, locinet, start_server):
    server = start_server(workers=1, config="[limits]\nrunning_jobs = 1\n")

    def status(job):
        return server.get(f"/v1/jobs/{job}").json["status"]

    with OnTerminal(build, server, *ENDLESS_SCAN) as first:
        job = first.expect(rb"submitted as job (\S+)\r")[1].decode()
        assert b"uploading cohort.bed" in first.shown
        eventually(lambda: status(job) == "running")
        with OnTerminal(build, server, *SCAN) as second:
            queued = second.expect(rb"submitted as job (\S+)\r")[1].decode()
            second.expect(rb"\[\.+\] +0% queued, number 1 in line")
            second.send_signal(signal.SIGINT)
            second.expect(rb"Ctrl-C again")
            second.send_signal(signal.SIGINT)
            assert (second.wait(), status(queued)) == (-signal.SIGINT, "cancelled")
        first.send_signal(signal.SIGINT)
        first.expect(b"locinet jobs follow " + job.encode())
        assert (first.wait(), status(job)) == (-signal.SIGINT, "running")
    assert "still running" in locinet("jobs", "results", job, env=on(server), status=1).stderr
    locinet("jobs", "cancel", job, env=on(server))
    assert "cancelled" in locinet("jobs", "follow", job, env=on(server), status=1).stderr


def test_following_outlasts_a_killed_daemon(build, locinet, start_server):
    server = start_server(workers=1, config="[limits]\nrunning_jobs = 1\n")
    ahead = locinet(*ENDLESS_SCAN, "--detach", env=on(server)).stdout.strip()
    with OnTerminal(build, server, *SCAN, "--output", "out.tsv") as client:
        client.expect(rb"queued")
        server.kill()
        client.expect(rb"trying again")
        server.command += ["--listen", f"127.0.0.1:{server.port}"]
        server.start()
        server.post(f"/v1/jobs/{ahead}/cancel").expect(200)
        client.expect(rb"full account")
        assert client.wait() == 0
    assert Path("out.tsv").read_text() == locinet(*SCAN).stdout
