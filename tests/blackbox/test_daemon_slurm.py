"""What the daemon makes of Slurm's answers. The commands are mocks, since these limits need Slurm's
accounting database; tests/slurm has a real cluster."""

import json
import os
import subprocess

import pytest
from daemon import eventually
from served_cohort import INPUTS, upload_cohort
from studies import as_flags, study_of_batches

pytestmark = pytest.mark.threads

SCAN = {"permutations": 0, "pcs": 0}
SETTINGS = {
    "min_cpu_seconds": 0,
    "task_seconds": 1e-6,
    "max_tasks": 5,
    "cpus_per_task": 1,
    "poll_seconds": 0.1,
    "tries": 1,
}
# sbatch takes as many tasks as the file `room` says. It queues the lines of `pending`, and without
# that file runs the tasks at once. A probe is queued with the reason in the file `probe-PARTITION`.
SBATCH = """
if [[ $1 == --array=0 ]]; then
    partition=${@: -2:1} partition=${partition#*=}
    echo "$partition" >>probed
    exec sed "s/^/0 PENDING $partition /" "probe-$partition" >>queue
fi
tasks=$(tr , ' ' <<<"${1#--array=}")
if (($(wc -w <<<"$tasks") > $(cat room))); then
    echo "$tasks" >>refused
    echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2
    echo "sbatch: error: Batch job submission failed: Job violates accounting/QOS policy" >&2
    exit 1
fi
echo "$tasks" >>taken
grep -o -e "--time=[0-9]*" <<<"$*" >>times
[[ -e pending ]] && exec cp pending queue
for task in $tasks; do SLURM_ARRAY_TASK_ID=$task sh "${@: -2}"; done
"""
COMMANDS = {"sbatch": SBATCH, "squeue": "echo >>polls; cat queue", "scancel": ": >queue"}


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    """The folder of the mocks."""
    for name, script in COMMANDS.items():
        (tmp_path / name).write_text(f'#!/bin/bash\ncd "$(dirname "$0")"\n{script}\n')
        (tmp_path / name).chmod(0o700)
    for name, text in {"room": "5", "queue": "", "polls": "", "refused": ""}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.defpath}")
    return tmp_path


def configuration(slurm, **changes):
    settings = {"shared_dir": slurm / "shared", **SETTINGS, **changes}
    return "[slurm]\n" + "".join(f"{name} = {value}\n" for name, value in settings.items())


@pytest.fixture
def server(slurm, start_server, tiny_cohort):
    server = start_server(config=configuration(slurm))
    upload_cohort(server, tiny_cohort)
    return server


def phase_after_many_polls(slurm, server, job):
    enough = (slurm / "polls").stat().st_size + 14
    eventually(lambda: (slurm / "polls").stat().st_size >= enough or phase_of(server, job) is None)
    return phase_of(server, job)


def phase_of(server, job):
    job = server.get(f"/v1/jobs/{job['id']}").json
    return None if job["status"] == "failed" else job["phase"] or ""


def await_cleanup(slurm):
    eventually(lambda: not list(slurm.glob("shared/*/*")))
    assert (slurm / "queue").read_text() == ""


def test_a_limit_on_each_job_fails_it(slurm, server):
    for reason, advice in [
        ("QOSMaxMemoryPerJob", "more memory"),
        ("QOSMaxCpuPerJobLimit", "lower cpus_per_task"),
        ("AssocMaxCpuMinutesPerJobLimit", "lower task_seconds"),
        ("Job's QOS not permitted to use this partition (a allows b,c not d)", "sbatch_options"),
    ]:
        (slurm / "pending").write_text(f"1-5 PENDING main {reason}\n")
        detail = server.wait(server.submit("scan", INPUTS, **SCAN), "failed")["error"]["detail"]
        assert f"can never start ({reason})" in detail and advice in detail
        await_cleanup(slurm)


def test_any_other_reason_is_shown_and_waited_out(slurm, server):
    (slurm / "pending").write_text("1-5 PENDING main None\n")
    job = server.submit("scan", INPUTS, **SCAN)
    eventually((slurm / "queue").read_text)
    for lines, phase in [
        ("QOSMaxMemoryPerUser", ": the server has used up its share (QOSMaxMemoryPerUser)"),
        ("MaxMemPerLimit\n2 PENDING a Priority", ": other jobs come first (Priority)"),
        ("ReqNodeNotAvail, UnavailableNodes:n[1-4]", "reserved (ReqNodeNotAvail)"),
    ]:
        (slurm / "next").write_text(f"1 PENDING a {lines}\n")
        (slurm / "next").replace(slurm / "queue")
        shown = phase_after_many_polls(slurm, server, job)
        assert shown.startswith("waiting for the cluster") and shown.endswith(phase)
    server.post(f"/v1/jobs/{job['id']}/cancel").expect(200)
    await_cleanup(slurm)


@pytest.mark.parametrize("second", ["QOSMaxMemoryPerJob\n", "Priority\n", ""])
def test_a_job_fails_only_if_each_of_its_partitions_rules_it_out(slurm, server, second):
    """Without a reason, the probe has run."""
    (slurm / "pending").write_text("1-5 PENDING short,long PartitionTimeLimit\n")
    (slurm / "probe-short").write_text("PartitionTimeLimit\n")
    (slurm / "probe-long").write_text(second)
    (slurm / "probed").touch()
    job = server.submit("scan", INPUTS, **SCAN)
    eventually(lambda: "long" in (slurm / "probed").read_text())
    if second.startswith("QOS"):
        assert "can never start" in server.wait(job, "failed")["error"]["detail"]
    else:
        assert phase_after_many_polls(slurm, server, job).endswith(" (PartitionTimeLimit)")
        server.post(f"/v1/jobs/{job['id']}/cancel").expect(200)
    await_cleanup(slurm)
    assert (slurm / "probed").read_text().split() == ["short", "long"]


def test_a_full_queue_costs_no_try(slurm, server, start_server, tiny_cohort):
    (slurm / "room").write_text("0")
    job = server.submit("scan", INPUTS, **SCAN)
    eventually((slurm / "refused").read_text)
    assert phase_after_many_polls(slurm, server, job).endswith("(QOSMaxSubmitJobPerUserLimit)")
    server.stop()
    (slurm / "room").write_text("2")
    server.start()
    result = server.tsv(server.wait(job))
    assert (slurm / "taken").read_text().split() == list("12345")
    await_cleanup(slurm)

    local = start_server()
    upload_cohort(local, tiny_cohort)
    assert result == local.tsv(local.run("scan", INPUTS, **SCAN))


@pytest.fixture
def in_waves(slurm, start_server, locinet):
    """Submits a scan under these settings. Gives the server, the job and a local run's rows."""

    def submit(**settings):
        inputs = study_of_batches(8).write(slurm / "study")
        values = {"kinship": "none", "pcs": 2}
        server = start_server(config=configuration(slurm, **settings))
        files = [inputs["genotypes"].with_suffix(suffix) for suffix in (".bed", ".bim", ".fam")]
        server.upload("genotypes", "genotypes", *files)
        server.upload("phenotypes", "table", inputs["phenotypes"])
        server.upload("genes", "genes", inputs["genes"])
        job = server.submit("scan", {name: name for name in inputs}, **values)
        return server, job, locinet("scan", *as_flags({**inputs, **values})).stdout

    return submit


def arrays_taken(slurm):
    return [line.split() for line in (slurm / "taken").read_text().splitlines()]


def run_pending_tasks(slurm):
    (folder,) = slurm.glob("shared/*/*")
    for task in arrays_taken(slurm)[-1]:
        environment = {**os.environ, "SLURM_ARRAY_TASK_ID": task}
        subprocess.run(["sh", folder / "task.sh", folder], env=environment, check=True, timeout=60)
    (slurm / "queue").write_text("")


def waiting_or_ended(server, job):
    job = server.get(f"/v1/jobs/{job['id']}").json
    has_ended = job["status"] not in ("queued", "running")
    return job if has_ended or (job["phase"] or "").endswith("(Priority)") else None


def test_waves_of_several_batches_outlast_a_kill_in_each_stage(slurm, in_waves):
    (slurm / "pending").write_text("1-2 PENDING main Priority\n")
    server, job, expected = in_waves(max_tasks=2)
    progress = []
    while (now := eventually(lambda: waiting_or_ended(server, job)))["status"] == "running":
        progress.append(now["progress"])
        server.kill()
        run_pending_tasks(slurm)
        server.start()
    assert server.tsv(server.wait(job)) == expected
    assert len(arrays_taken(slurm)) == len(progress) >= 5
    assert progress == sorted(set(progress)) and progress[2] < 0.65
    await_cleanup(slurm)


def test_one_task_takes_all_short_waves(slurm, in_waves):
    server, job, expected = in_waves(task_seconds=1800)
    assert server.tsv(server.wait(job)) == expected
    assert arrays_taken(slurm) == [["1"], ["1"]]


def test_a_stage_keeps_its_time_over_a_restart(slurm, in_waves):
    """The plan is changed, since no small study has a long wave."""
    (slurm / "pending").write_text("1 PENDING main Priority\n")
    server, job, _ = in_waves(task_seconds=1800, tries=2)
    eventually((slurm / "queue").read_text)
    run_pending_tasks(slurm)
    eventually(lambda: len(arrays_taken(slurm)) == 2 and waiting_or_ended(server, job))
    server.kill()
    (plan,) = slurm.glob("shared/*/*/plan.json")
    plan.write_text(json.dumps({**json.loads(plan.read_text()), "seconds": 6000}))
    (slurm / "queue").write_text("")
    server.start()
    eventually((slurm / "queue").read_text)
    assert (slurm / "times").read_text().split()[1:] == ["--time=11", "--time=611"]


def test_a_scan_goes_to_the_cluster_by_its_largest_cost(slurm, start_server, tiny_cohort):
    local = start_server()
    upload_cohort(local, tiny_cohort)
    values = {"kernel": "poly", "null_model": "self_contained", "kinship": "none", "fdr": 0.001}
    request = {"type": "scan", "inputs": INPUTS, "parameters": values}
    estimate = local.post("/v1/jobs", request, dry_run="true").expect(200)["summary"]["estimate"]
    between = estimate["max_cpu_seconds"] / 2
    assert between > estimate["cpu_seconds"]
    (slurm / "pending").write_text("1-5 PENDING main Priority\n")
    server = start_server(config=configuration(slurm, min_cpu_seconds=between))
    upload_cohort(server, tiny_cohort)
    job = server.submit("scan", INPUTS, **values)
    assert eventually(lambda: waiting_or_ended(server, job))["status"] == "running"
