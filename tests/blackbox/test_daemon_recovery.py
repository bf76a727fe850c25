"""Checkpoints, and jobs and files that crash the process that works on them."""

import signal
import sqlite3
import time
from contextlib import closing, suppress
from http.client import HTTPException

import numpy as np
import pytest
from daemon import PATIENCE_SECONDS, eventually
from make_cohort import Shape, make_cohort, write_rows
from make_families import make_families
from served_cohort import ENDLESS, FILES, INPUTS, under_way, upload_cohort

pytestmark = pytest.mark.long

GRACE_SECONDS = 2
LONG = {"kernel": "poly", "permutations": 4, "pcs": 2}


def outlast_grace(server, job, log_name="working"):
    """Makes the job older without work, and returns its log once that has some units."""
    under_way(server, job)
    server.process.send_signal(signal.SIGSTOP)
    time.sleep(GRACE_SECONDS)
    server.process.send_signal(signal.SIGCONT)
    log = server.state / "checkpoints" / job["id"] / log_name
    eventually(lambda: log.exists() and log.stat().st_size > 3000)
    return log


def run_for_a_while(server, job_type, inputs, parameters_of_size):
    """A job that has taken long enough to be caught in the act, and its parameters."""
    size = 4
    while True:
        start = time.monotonic()
        job = server.run(job_type, inputs, **parameters_of_size(size))
        if time.monotonic() - start > 0.8:
            return job, parameters_of_size(size)
        size *= 2


def test_a_restart_goes_on_from_the_checkpoint(start_server, tiny_cohort, tmp_path):
    server = start_server(workers=1)
    upload_cohort(server, tiny_cohort)
    undisturbed, parameters = run_for_a_while(
        server, "scan", INPUTS, lambda size: {**LONG, "permutations": size}
    )
    job = server.submit("scan", INPUTS, **parameters)
    log = outlast_grace(server, job)
    server.kill()
    assert {path.stat().st_mode & 0o077 for path in (log, log.parent)} == {0}
    (tmp_path / "log").hardlink_to(log)
    saved = log.read_bytes()[:3000]
    with log.open("ab") as torn:
        torn.write(b"half a record")

    server.start()
    job = server.wait(job)
    assert server.tsv(job) == server.tsv(undisturbed) and job["summary"] == undisturbed["summary"]
    completed = (tmp_path / "log").read_bytes()
    assert completed.startswith(saved) and b"half a record" not in completed
    eventually(lambda: not log.parent.exists())


def test_a_ranking_goes_on_amid_its_waves(start_server, root):
    """No random set beats a pathway's own genes, so with an fdr of 0 it never settles."""
    server = start_server(workers=1)
    pathways = root / "docs/example/pathways.gmt"
    server.upload("pathways", "pathways", pathways)
    genes = pathways.read_text().splitlines()[-1].split("\t")[2:]
    inputs = {"pathways": "pathways", "query_genes": genes}
    undisturbed, parameters = run_for_a_while(
        server, "rank", inputs, lambda n: {"random_sets": 20000 * n, "stop_early": True, "fdr": 0}
    )
    job = server.submit("rank", inputs, **parameters)
    outlast_grace(server, job, "lasting")
    server.kill()
    server.start()
    job = server.wait(job)
    assert server.tsv(job) == server.tsv(undisturbed) and job["summary"] == undisturbed["summary"]


@pytest.fixture(scope="module")
def gwas(tmp_path_factory):
    """A panel with genes 50 kb apart, whose tests take longer the wider their windows are."""
    folder = tmp_path_factory.mktemp("gwas")
    make_cohort(Shape(samples=300, genes=3000, variants_per_gene=10, edges=6000), folder)
    variants = [line.split()[1] for line in (folder / "cohort.bim").open()]
    p_values = np.random.default_rng(1).random(len(variants))
    write_rows(folder / "study.tsv", [("SNP", "P"), *zip(variants, p_values)])
    return folder


@pytest.mark.release_only
@pytest.mark.parametrize("job_type, sets", [("genes", {}), ("enrich", {"network": "network"})])
def test_gene_tests_go_on_after_a_restart_and_can_be_cancelled(
    job_type, sets, start_server, gwas, tmp_path
):
    server = start_server(workers=1)
    upload_cohort(server, gwas)
    server.upload("study", "sumstats", gwas / "study.tsv")
    inputs = {"sumstats": "study", "panel": "genotypes", "genes": "genes", **sets}
    undisturbed, parameters = run_for_a_while(
        server, job_type, inputs, lambda size: {"window": f"{20 * size}kb"}
    )
    job = server.submit(job_type, inputs, **parameters)
    log = outlast_grace(server, job, "lasting")
    server.kill()
    (tmp_path / "log").hardlink_to(log)
    saved = log.read_bytes()[:3000]

    server.start()
    job = server.wait(job)
    assert server.tsv(job) == server.tsv(undisturbed) and job["summary"] == undisturbed["summary"]
    assert (tmp_path / "log").read_bytes().startswith(saved)

    job = under_way(server, server.submit(job_type, inputs, window="2000kb"))
    server.post(f"/v1/jobs/{job['id']}/cancel").expect(200)
    server.wait(job, "cancelled")
    server.run(job_type, inputs, window="0")


@pytest.mark.release_only
@pytest.mark.parametrize(
    "samples, variants, phases",
    [
        (1700, 40_000, ["kinship", "testing genes"]),
        (10_001, 3000, ["mixed model", "testing genes"]),
    ],
)
def test_a_mixed_model_goes_on_after_a_kill_in_each_phase(
    samples, variants, phases, start_server, tmp_path
):
    make_families(tmp_path, samples, variants, traits=2)
    server = start_server(workers=1)
    inputs = {name: name for name in ("genotypes", "phenotypes", "genes")}
    for name in inputs:
        kind, files = FILES[name]
        server.upload(name, kind, *(tmp_path / file for file in files))
    undisturbed = server.run("genes", inputs)
    kinship = undisturbed["summary"]["traits"]["trait1"]["kinship"]
    assert kinship["leaves_chromosome_out"] == (samples > 10_000)

    job = server.submit("genes", inputs)
    log = outlast_grace(server, job, "lasting")
    (tmp_path / "log").hardlink_to(log)
    saved = log.read_bytes()[:3000]
    for phase in phases:
        eventually(lambda: under_way(server, job)["phase"] == phase)
        size = log.stat().st_size
        eventually(lambda: log.stat().st_size > size)
        server.kill()
        assert not (server.state / "results" / job["id"]).exists()
        server.start()
    job = server.wait(job)
    for table in "results", "variants":
        assert server.tsv(job, table) == server.tsv(undisturbed, table)
    assert job["summary"] == undisturbed["summary"]
    assert (tmp_path / "log").read_bytes().startswith(saved)


def test_a_checkpoint_serves_one_processor_and_ends_with_its_job(server, tiny_cohort, monkeypatch):
    if "computing with blas" in server.log:
        pytest.skip("needs a processor with a second instruction set")
    upload_cohort(server, tiny_cohort)
    job = server.submit("scan", INPUTS, **ENDLESS)
    log = outlast_grace(server, job)
    server.stop()
    assert b'"instruction_set":"blas"' not in log.read_bytes()

    monkeypatch.setenv("LOCINET_ISA", "blas")
    server.start()
    assert b'"instruction_set":"blas"' in outlast_grace(server, job).read_bytes()
    server.post(f"/v1/jobs/{job['id']}/cancel").expect(200)
    eventually(lambda: not log.parent.exists())


@pytest.fixture
def make_fatal(build, monkeypatch, tmp_path):
    """Makes marked files fatal to the daemons that start from then on; see fatal_files.c."""
    library = build / "tests/server/queue/fatal_files.so"
    assert library.exists(), "a sanitized build leaves it out, so mark the test release_only"

    def arm():
        (tmp_path / "vmstat").write_text("pgfault 1\noom_kill 0\n")
        monkeypatch.setenv("FATAL_FILES_VMSTAT", str(tmp_path / "vmstat"))
        monkeypatch.setenv("LD_PRELOAD", str(library))

    return arm


def marked(tiny_cohort, folder, mark):
    (folder / mark).write_text(f"#{mark}\n" + (tiny_cohort / "genes.tsv").read_text())
    return folder / mark


def restart_until_one_fails(server):
    """Does what systemd would do, and returns the signals that ended the daemon."""
    signals = []
    while " failed: " not in server.log:
        signals.append(-server.process.wait(timeout=PATIENCE_SECONDS))
        server.kill()
        with suppress(AssertionError):  # a job may end it even before it says where it listens
            server.start()
    return signals


@pytest.mark.parametrize(
    "mark, signals, cause",
    [
        ("fault", [signal.SIGSEGV] * 2, "Segmentation fault"),
        ("overflow", [signal.SIGSEGV] * 2, "Segmentation fault"),
        ("oom", [signal.SIGKILL] * 3, "Out of memory"),
    ],
)
@pytest.mark.release_only
def test_a_job_that_crashes_the_daemon_fails_alone(
    server, tiny_cohort, tmp_path, make_fatal, mark, signals, cause
):
    upload_cohort(server, tiny_cohort)
    server.upload("fatal", "genes", marked(tiny_cohort, tmp_path, mark))
    expected = server.tsv(server.run("scan", INPUTS, **LONG))
    server.stop()
    make_fatal()
    server.start()
    innocent = server.submit("scan", INPUTS, **LONG)
    with suppress(OSError, HTTPException):  # the crash may come before the answer
        server.submit("scan", {**INPUTS, "genes": "fatal"})

    assert restart_until_one_fails(server) == signals
    (guilty,) = server.get("/v1/jobs", status="failed").json["jobs"]
    assert guilty["id"] != innocent["id"]
    assert guilty["error"]["status"] == 500 and cause in guilty["error"]["detail"]
    assert server.tsv(server.wait(innocent)) == expected


@pytest.mark.release_only
def test_a_request_that_crashes_the_daemon_counts_against_no_job(server, tiny_cohort, make_fatal):
    upload_cohort(server, tiny_cohort)
    finished = server.run("scan", INPUTS, permutations=0)
    server.stop()
    (server.state / "results" / finished["id"]).write_text("#fault\n")
    make_fatal()
    server.start()
    under_way(server, server.submit("scan", INPUTS, **ENDLESS))
    with pytest.raises((OSError, HTTPException)):
        server.get(f"/v1/jobs/{finished['id']}/results")
    server.kill()
    server.start()
    assert "crashed: Segmentation fault" in server.log and "may have caused" not in server.log


def test_no_dry_run_starts_beside_a_job_that_runs_alone(server, tiny_cohort):
    upload_cohort(server, tiny_cohort)
    job = server.submit("scan", INPUTS, **ENDLESS)
    server.stop()
    with closing(sqlite3.connect(server.state / "locinet.db")) as database, database:
        database.execute("UPDATE jobs SET crashes = 2")
    server.start()
    under_way(server, job)
    request = {"type": "scan", "inputs": INPUTS}
    assert "runs alone" in server.post("/v1/jobs", request, dry_run="true").problem(429)


@pytest.mark.release_only
def test_kills_count_against_no_job(server, tiny_cohort, tmp_path, make_fatal):
    upload_cohort(server, tiny_cohort)
    server.stop()
    make_fatal()
    server.start()
    job = server.submit("scan", INPUTS, **ENDLESS)
    under_way(server, job)
    note = (server.state / "crash_note").read_bytes()
    (tmp_path / "vmstat").write_text("pgfault 1\noom_kill 1\n")  # of some other process
    eventually(lambda: (server.state / "crash_note").read_bytes() != note)
    for _ in range(5):
        server.kill()
        server.start()
        eventually(lambda: server.get(f"/v1/jobs/{job['id']}").json["status"] == "running")
    assert "crashed" not in server.log


@pytest.mark.release_only
def test_a_file_that_crashes_its_reader_fails_alone(
    start_server, tiny_cohort, tmp_path, make_fatal
):
    make_fatal()
    server = start_server(config="[limits]\njob_memory_mb = 100")
    for mark, cause in ("fault", "Segmentation fault"), ("hoard", "memory"), ("oom", "memory"):
        dataset = server.upload(mark, "genes", marked(tiny_cohort, tmp_path, mark), status="failed")
        assert cause in dataset["error"]["detail"]
    server.upload("sound", "genes", tiny_cohort / "genes.tsv")
