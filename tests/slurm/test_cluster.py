"""Scans through the daemon on a real Slurm cluster."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
from cluster import run
from daemon import Daemon, eventually
from served_cohort import ENDLESS, FILES, INPUTS, under_way, upload_cohort
from studies import as_flags, study_of_batches

SCAN = {"permutations": 12, "pcs": 2}
HELD = "--hold"
WAITING_HELD = "waiting for the cluster: the tasks are held (JobHeldUser)"


def configuration(shared, **settings):
    small = {"min_cpu_seconds": 0, "task_seconds": 1e-6, "max_tasks": 3, "cpus_per_task": 1}
    settings = {"shared_dir": shared, "poll_seconds": 0.2, **small, **settings}
    return "[slurm]\n" + "".join(f"{name} = {value}\n" for name, value in settings.items())


def everything(server, job):
    job = server.wait(job)
    tables = server.get(f"/v1/jobs/{job['id']}/tables").json["tables"]
    texts = [server.tsv(job, table["name"]) for table in tables]
    return texts, job["summary"], job["warnings"], job["provenance"]


@pytest.fixture(scope="module")
def local(build, cohort, tmp_path_factory):
    """What a daemon without a cluster makes of SCAN."""
    server = Daemon(build, tmp_path_factory.mktemp("local"))
    upload_cohort(server, cohort)
    result = everything(server, server.submit("scan", INPUTS, **SCAN))
    server.stop()
    return result


@pytest.fixture
def shared(tmp_path):
    """Another file system than the state folder's, with a name that a shell would trip over."""
    folder = tmp_path / "shared $(files); 'x"
    folder.mkdir()
    run("mount", "-t", "tmpfs", "-o", "mode=0755", "tmpfs", folder)
    return folder


@pytest.fixture
def serve(cluster, build, cohort, shared, tmp_path):
    """Starts a daemon with these settings. Each test must leave no task and no file behind."""
    servers = []

    def start(**settings):
        servers.append(Daemon(build, tmp_path, config=configuration(shared, **settings)))
        upload_cohort(servers[0], cohort)
        return servers[0]

    yield start
    (server,) = servers
    for job in server.get("/v1/jobs", status="running").json["jobs"]:
        server.post(f"/v1/jobs/{job['id']}/cancel")
    eventually(lambda: not list(shared.glob("*/*")))
    assert cluster.tasks() == cluster.processes() == []
    server.stop()


def phase_of(server, job):
    return server.get(f"/v1/jobs/{job['id']}").json["phase"]


def submit_held(cluster, server):
    job = server.submit("scan", INPUTS, **SCAN)
    eventually(lambda: len(cluster.tasks()) == 3)
    return job


def restart(server, config):
    server.stop()
    (server.state.parent / "locinetd.conf").write_text(config)
    server.start()


def release(cluster):
    run("scontrol", "release", ",".join(cluster.tasks()))


def test_a_job_has_the_bytes_of_a_local_one(cluster, serve, local, shared, monkeypatch):
    with monkeypatch.context() as profile:
        profile.setenv("SQUEUE_PARTITION", "short")
        server = serve(cpus_per_task=2, sbatch_options=HELD)
    next(shared.iterdir()).rmdir()  # as a purge of old files would
    job = submit_held(cluster, server)
    eventually(lambda: phase_of(server, job) == WAITING_HELD)
    assert set(cluster.tasks(field="%C,%l")) == {"2,11:00"}
    assert 470 < int(cluster.tasks(field="%m")[0].rstrip("M")) < 1000
    assert all(path.stat().st_mode & 0o077 == 0 for path in shared.rglob("*"))
    release(cluster)
    assert everything(server, job) == local
    assert "try 2" not in server.log


@pytest.mark.parametrize("task_seconds, n_arrays", [(1e-6, 5), (1800, 2)])
def test_waves_have_the_bytes_of_a_local_run(serve, build, tmp_path, task_seconds, n_arrays):
    """One trait is settled early. The others have a gene with a large effect, and go on."""
    study = study_of_batches(1)
    inputs = study.write(tmp_path / "study")
    values = {"kinship": "none", "pcs": 2}
    expected = run(build / "locinet", "scan", *as_flags({**inputs, **values}), "--quiet")
    server = serve(tries=1, task_seconds=task_seconds)
    files = [inputs["genotypes"].with_suffix(suffix) for suffix in (".bed", ".bim", ".fam")]
    server.upload("few_genotypes", "genotypes", *files)
    server.upload("few_phenotypes", "table", inputs["phenotypes"])
    server.upload("few_genes", "genes", inputs["genes"])
    job = server.submit("scan", {name: f"few_{name}" for name in inputs}, **values)
    eventually(lambda: server.log.count("try 1 on the cluster") >= 2)
    server.stop()
    server.start()
    job = server.wait(job)
    assert server.tsv(job).strip() == expected.strip()
    assert [trait["permutations"] for trait in job["summary"]["traits"].values()] == [300, 30, 300]
    assert server.log.count("try 1 on the cluster") == n_arrays


def test_a_job_may_be_too_large_for_the_server(serve, shared):
    server = serve()
    limit = "[limits]\njob_memory_mb = 12\n"
    scan = {"kernel": "poly", "permutations": 0, "pcs": 0}
    request = {"type": "scan", "inputs": INPUTS, "parameters": scan}
    for config, status in (limit, "failed"), (limit + configuration(shared), "succeeded"):
        restart(server, config)
        warnings = server.post("/v1/jobs", request, dry_run="true").expect(200)["warnings"]
        assert ("over_memory_budget" in str(warnings)) == (status == "failed")
        server.wait(server.submit("scan", INPUTS, **scan), status)


def test_a_small_job_stays_on_the_server(serve, local):
    server = serve(min_cpu_seconds=1000)
    assert everything(server, server.submit("scan", INPUTS, **SCAN)) == local
    assert "cluster" not in server.log.partition("\n")[2]


def test_a_lost_task_runs_again_alone(cluster, serve, local):
    server = serve(sbatch_options=HELD)
    job = submit_held(cluster, server)
    run("scancel", next(task for task in cluster.tasks() if task.endswith("_2")))
    release(cluster)
    eventually(lambda: "try 2" in server.log)
    assert cluster.tasks(field="%K") == ["2"]
    release(cluster)
    assert everything(server, job) == local


def test_a_killed_task_goes_on_from_its_part(cluster, serve, shared, build, cohort):
    """The task gets its time in slices, so that it cannot end before it is killed."""
    server = serve(max_tasks=1)
    job = server.submit("scan", INPUTS, kernel="poly", permutations=8)
    (process,) = eventually(cluster.processes)
    while sum(part.stat().st_size for part in shared.glob("*/*/part-1")) < 8000:
        os.kill(process, signal.SIGCONT)
        time.sleep(0.005)
        os.kill(process, signal.SIGSTOP)
    os.kill(process, signal.SIGKILL)

    flags = [f"--{name}={cohort / files[0]}" for name, (_, files) in FILES.items()]
    expected = run(
        build / "locinet", "scan", *flags, "--kernel=poly", "--permutations=8", "--quiet"
    )
    assert server.tsv(server.wait(job)) == expected and "try 2" in server.log


def test_a_task_that_is_always_killed_fails_its_job(cluster, serve):
    server = serve(max_tasks=1, tries=2)
    job = server.submit("scan", INPUTS, **ENDLESS)
    for _ in range(2):
        eventually(cluster.processes)
        (task,) = cluster.tasks()
        run("scancel", task)
        eventually(lambda: task not in cluster.tasks())
    detail = server.wait(job, "failed")["error"]["detail"]
    assert (
        "task 1 of 1 on the cluster did not finish in 2 tries" in detail and "CANCELLED" in detail
    )


def test_a_restart_finds_the_array_again(cluster, serve, local):
    server = serve(sbatch_options=HELD)
    job = submit_held(cluster, server)
    tasks = sorted(cluster.tasks())
    run("scontrol", "release", tasks[0])
    under_way(server, job)
    server.kill()
    server.start()
    eventually(lambda: phase_of(server, job) == WAITING_HELD)
    server.stop()
    assert sorted(cluster.tasks()) == tasks[1:]

    release(cluster)
    eventually(lambda: not cluster.tasks())
    server.start()
    assert everything(server, job) == local
    assert "try 2" not in server.log and server.log.count("try 1") == 1


def test_new_settings_leave_no_array_unattended(cluster, serve, shared, local, tmp_path):
    server = serve(sbatch_options=HELD)
    job = submit_held(cluster, server)
    tasks = cluster.tasks()
    restart(server, configuration(shared, min_cpu_seconds=1000))
    eventually(lambda: phase_of(server, job) == WAITING_HELD)
    assert cluster.tasks() == tasks

    restart(server, configuration(tmp_path / "other", sbatch_options=HELD))
    assert not list(shared.iterdir())
    assert not set(eventually(cluster.tasks)) & set(tasks)

    restart(server, "")
    assert cluster.tasks() == list((tmp_path / "other").iterdir()) == []
    assert everything(server, job) == local


def test_a_daemon_on_a_copy_leaves_the_array_alone(cluster, serve, shared, build, tmp_path):
    server = serve(sbatch_options=HELD)
    job = submit_held(cluster, server)
    tasks = cluster.tasks()
    server.stop()
    shutil.copytree(server.state, tmp_path / "copy" / server.state.name)
    copy = Daemon(build, tmp_path / "copy", config=configuration(shared, sbatch_options=HELD))
    eventually(lambda: len(cluster.tasks()) == 6)
    copy.post(f"/v1/jobs/{job['id']}/cancel").expect(200)
    eventually(lambda: len(list(shared.glob("*/*"))) == 1)
    copy.stop()
    assert cluster.tasks() == tasks
    server.start()
    eventually(lambda: phase_of(server, job) == WAITING_HELD)


def test_cancelling_ends_all_tasks(cluster, serve, monkeypatch):
    monkeypatch.setenv("SECRET_OF_THE_DAEMON", "1")
    server = serve(max_tasks=2, cpus_per_task=3)  # so that one runs and one waits
    job = server.submit("scan", INPUTS, **ENDLESS)
    (process,) = eventually(cluster.processes)
    assert b"SECRET" not in Path(f"/proc/{process}/environ").read_bytes()
    for descriptor in Path(f"/proc/{process}/fd").iterdir():
        with suppress(FileNotFoundError):  # the task has closed it meanwhile
            assert ".db" not in str(descriptor.readlink())
    eventually(lambda: phase_of(server, job) == "running on the cluster")
    assert server.post(f"/v1/jobs/{job['id']}/cancel").expect(200)["status"] == "cancelled"


def test_a_cancellation_outlasts_an_outage_and_a_crash(cluster, serve):
    server = serve(sbatch_options=HELD)
    job = submit_held(cluster, server)
    cluster.stop("slurmctld")
    server.delete(f"/v1/jobs/{job['id']}").expect(204)
    server.kill()
    cluster.start_controller()
    assert len(cluster.tasks()) == 3
    server.start()


def test_an_upgrade_starts_the_job_over_even_in_an_outage(cluster, serve, shared, monkeypatch):
    server = serve(sbatch_options=HELD)
    job = submit_held(cluster, server)
    tasks = set(cluster.tasks())
    server.stop()
    (plan,) = shared.glob("*/*/plan.json")
    plan.write_text(plan.read_text().replace('"build_id": "', '"build_id": "other'))
    tools = shared.parent / "tools"
    tools.mkdir()
    (tools / "squeue").symlink_to("/bin/false")
    monkeypatch.setenv("PATH", f"{tools}:{os.defpath}")
    server.start()
    eventually(lambda: phase_of(server, job) == "the cluster does not answer")
    (tools / "squeue").unlink()
    eventually(lambda: set(cluster.tasks()) - tasks)
    assert not set(cluster.tasks()) & tasks


def test_a_refusal_is_told_to_the_user(serve):
    server = serve(sbatch_options="--partition=nowhere")
    detail = server.wait(server.submit("scan", INPUTS, **SCAN), "failed")["error"]["detail"]
    assert "the cluster refused the job" in detail and "nowhere" in detail


@pytest.mark.parametrize("partitions, poll_seconds", [("short", 1), ("short,brief", 0.2)])
def test_tasks_that_could_never_start_fail_their_job(serve, partitions, poll_seconds):
    """Until its first round of scheduling, Slurm's reason for one partition is PartitionConfig."""
    server = serve(sbatch_options=f"--partition={partitions}", poll_seconds=poll_seconds)
    detail = server.wait(server.submit("scan", INPUTS, **SCAN), "failed")["error"]["detail"]
    assert "more time than the cluster allows" in detail


def test_tasks_wait_for_the_one_partition_that_suits_them(serve, local):
    server = serve(sbatch_options="--partition=main,short")
    run("scontrol", "update", "PartitionName=main", "State=DOWN")
    try:
        job = server.submit("scan", INPUTS, **SCAN)
        eventually(lambda: "(Partition" in (phase_of(server, job) or ""))
        assert server.get(f"/v1/jobs/{job['id']}", wait=3).json["status"] == "running"
    finally:
        run("scontrol", "update", "PartitionName=main", "State=UP")
    assert everything(server, job) == local


def test_a_node_that_would_give_other_bytes_refuses(cluster, serve, shared):
    server = serve(max_tasks=1, tries=1, sbatch_options="--export=ALL,OPENBLAS_CORETYPE=Nehalem")
    detail = server.wait(server.submit("scan", INPUTS, **SCAN), "failed")["error"]["detail"]
    assert "here program.blas is " in detail and "Nehalem" in detail.title()


def test_bad_settings_are_named(build, tmp_path):
    (tmp_path / "open").mkdir()
    (tmp_path / "open").chmod(0o777)
    for shared, settings, path, cause in [
        ("relative", {}, os.defpath, "absolute path"),
        (tmp_path / "open", {}, os.defpath, "no one else may write"),
        (tmp_path / "new", {"sbatch_options": "'"}, os.defpath, "sbatch_options"),
        (tmp_path / "new", {}, "/nowhere", "sbatch is not on the PATH"),
    ]:
        (tmp_path / "conf").write_text(configuration(shared, **settings))
        flags = ["--config=conf", "--state-dir=state", "--listen=127.0.0.1:0"]
        options = {"cwd": tmp_path, "env": {"PATH": path}, "text": True, "timeout": 60}
        done = subprocess.run([build / "locinetd", *flags], capture_output=True, **options)
        assert done.returncode == 2 and cause in done.stderr
