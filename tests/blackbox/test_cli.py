"""The command line itself: flags, outputs, messages and exit statuses."""

import hashlib
import json
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from make_cohort import Shape, make_cohort

INPUTS = ["--genotypes", "cohort.bed", "--phenotypes", "traits.tsv", "--genes", "genes.tsv"]
SCAN = ["scan", *INPUTS, "--network", "network.tsv", "--permutations", "2"]

pytestmark = pytest.mark.usefixtures("in_two_trait_cohort")


@pytest.fixture(scope="module")
def table(locinet, two_trait_cohort):
    return locinet(*SCAN, cwd=two_trait_cohort).stdout


def as_json(locinet, *arguments):
    return json.loads(locinet(*arguments, "--format", "json").stdout)


def test_version_and_overview(locinet):
    assert re.fullmatch(r"locinet \d+\.\d+\.\d+\n", locinet("--version").stdout)
    overview = locinet("--help").stdout
    assert re.search(r"^  scan ", overview, re.MULTILINE)
    assert locinet(status=2).stderr == overview


def test_help_shows_every_parameter(locinet):
    text = locinet("scan", "--help").stdout
    assert locinet("help", "scan").stdout == text
    assert max(map(len, text.splitlines())) <= 100
    provenance = as_json(locinet, *SCAN, "--dry-run")["provenance"]
    for name in [*provenance["parameters"], *provenance["inputs"]]:
        assert f"\n  --{name.replace('_', '-')} " in text


def test_the_manual_has_every_option(locinet, root):
    options = locinet("scan", "--help").stdout.partition("\nOptions:")[2]
    flags = re.findall(r"^  (--[a-z-]+)", options, re.MULTILINE)
    manual = "".join((root / f"docs/{page}.md").read_text() for page in ("command-line", "client"))
    assert flags and [flag for flag in flags if f"`{flag}" not in manual] == []


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["sacn"], "unknown command 'sacn'; did you mean 'scan'?"),
        (["scan"], "'genotypes' is missing"),
        (["scan", "cohort.bed"], "expected a flag before 'cohort.bed'"),
        ([*SCAN, "--permutatons", "5"], "did you mean '--permutations'?"),
        ([*SCAN, "-threads", "1"], "did you mean '--threads'?"),
        ([*SCAN, "--seed"], "--seed needs a value"),
        ([*SCAN, "--seed", "1", "2"], "--seed takes one value"),
        ([*SCAN, "--permutations", "-1"], "--permutations must be a whole number"),
        ([*SCAN, "--threads", "0"], "--threads must be a whole number of at least 1, not '0'"),
        ([*SCAN, "--format", "xml"], "one of tsv, csv, json"),
        ([*SCAN, "--traits", ""], "--traits must be a list"),
        ([*SCAN, "--covariates"], "--covariates needs a file"),
        ([*SCAN, "--covariates", "gone.tsv"], "--covariates: cannot read 'gone.tsv': No such file"),
        ([*SCAN, "--covariates", "."], "'.' is a folder"),
        ([*SCAN, "--genes", "network.tsv"], "takes one file, but got 2"),
        ([*SCAN, "--build", "gene=hg38"], "--build: unknown input 'gene'; did you mean 'genes'?"),
        ([*SCAN, "--build", "hg19,genes=hg38"], "use files of one build"),
        ([*SCAN, "--output", "gone/out.tsv"], "cannot write 'gone/out.tsv'"),
        ([*SCAN, "--output", "."], "it is a folder"),
        ([*SCAN, "--output", "out.tsv.gz"], "not compressed"),
        ([*SCAN, "--detail", "nothing"], "no row of the result has the id 'nothing'"),
        ([*SCAN, "--\033[2J"], "'--?[2J'"),
        ([*SCAN, "--\x9b2J\nx"], "'--?2J?x'"),
    ],
)
def test_bad_usage_is_named(locinet, arguments, message):
    run = locinet(*arguments, status=2)
    assert message in run.stderr.splitlines()[-1]
    assert run.stdout == ""


@pytest.mark.parametrize(
    "flags",
    [
        ["--genotypes", "cohort"],
        ["--genotypes=cohort.fam"],
        ["--genotypes", "cohort.bed", "cohort.bim", "cohort.fam"],
        ["--genotypes", "cohort.bim,cohort.bed"],
        ["--genotypes", "cohort", "--threads", "1"],
        ["--genotypes", "cohort", "--threads", "1000"],
        ["--genotypes", "cohort", "--traits", "trait1", "trait2"],
        ["--genotypes", "cohort", "--traits", "trait1,trait2", "--lone_genes=false"],
        ["--genotypes", "cohort", "--seed", "7", "--seed", "1"],
    ],
)
def test_spellings_give_one_result(locinet, table, flags):
    assert locinet("scan", *flags, *SCAN[3:]).stdout == table


def test_json_has_the_rows_of_the_tsv(locinet):
    def spelled(value):
        if isinstance(value, float):
            return f"{value:.10g}"
        return {None: "NA"}.get(value, json.dumps(value).strip('"'))

    result = as_json(locinet, *SCAN)
    rows = [{key: spelled(value) for key, value in row.items()} for row in result["rows"]]
    assert rows == locinet(*SCAN).rows
    assert result["total"] == len(rows) > 0


def test_provenance_has_defaults_and_checksums(locinet):
    text = locinet(*SCAN, "--format", "json").stdout
    assert '"fdr": 0.05,' in text
    inputs = json.loads(text)["provenance"]["inputs"]
    files = [file for dataset in inputs.values() for file in dataset["files"]]
    assert len(files) == 6
    for file in files:
        assert file["sha256"] == hashlib.sha256(Path(file["name"]).read_bytes()).hexdigest()


def test_an_input_may_be_a_pipe(locinet, table):
    arguments = [word.replace("traits.tsv", "/dev/stdin") for word in SCAN]
    assert locinet(*arguments, input=Path("traits.tsv").read_text()).stdout == table


def test_summary_and_warnings_go_to_standard_error(locinet):
    unstated = "locinet: warning: no genome build is stated for genotypes, genes"
    told = locinet(*SCAN).stderr
    assert told.startswith("Result\n") and "301" in told and unstated in told
    quiet = locinet(*SCAN, "--quiet").stderr
    assert "Result" not in quiet and unstated in quiet
    assert "genome build" not in locinet(*SCAN, "--build", "GRCh38,genes=hg38").stderr


def test_dry_run_estimates_and_writes_nothing(locinet):
    before = sorted(os.listdir())
    run = locinet(*SCAN, "--dry-run", "--output", "out.tsv", "--tables", "tables")
    assert run.stdout == "" and run.stderr.startswith("Estimate\n")
    assert sorted(os.listdir()) == before
    estimate = as_json(locinet, *SCAN, "--dry-run", "--threads", "2")["summary"]["estimate"]
    assert estimate["threads"] == 2 and estimate["seconds"] > 0 and estimate["memory_bytes"] > 0


def test_a_job_past_the_memory_budget_is_refused(locinet):
    make_cohort(Shape(20000, 80, 6, 120), Path())
    run = locinet(*SCAN, "--memory-gb", "0.015", status=2)
    assert re.search(r"needs \d+ MB of memory even on one thread", run.stderr)
    run = locinet(*SCAN, "--memory-gb", "0.001", status=2)
    assert re.search(r"needs at least \d+ MB of memory just to read", run.stderr)


def test_output_replaces_a_file_and_keeps_its_mode_and_links(locinet, table):
    Path("old.tsv").write_text("old")
    Path("old.tsv").chmod(0o600)
    Path("link.tsv").symlink_to("old.tsv")
    locinet(*SCAN, "--traits", "absent", "--output", "link.tsv", status=2)
    assert Path("old.tsv").read_text() == "old"
    assert locinet(*SCAN, "--output", "link.tsv").stdout == ""
    assert Path("old.tsv").read_text() == table
    assert Path("old.tsv").stat().st_mode & 0o777 == 0o600 and Path("link.tsv").is_symlink()


def test_output_named_json_is_json(locinet):
    locinet(*SCAN, "--output", "out.json")
    assert json.loads(Path("out.json").read_text()) == as_json(locinet, *SCAN)


@pytest.mark.parametrize("output", ["traits.tsv", "./cohort.fam", "alias.tsv"])
def test_output_never_replaces_an_input(locinet, output):
    Path("alias.tsv").symlink_to("genes.tsv")
    before = Path(output).read_bytes()
    assert "it is one of the inputs" in locinet(*SCAN, "--output", output, status=2).stderr
    assert Path(output).read_bytes() == before


def test_tables_never_replace_an_input(locinet):
    shutil.copy("covariates.tsv", "results.tsv")
    run = locinet(*SCAN, "--covariates", "results.tsv", "--tables", ".", status=2)
    assert "it is one of the inputs" in run.stderr and run.rows
    assert Path("results.tsv").read_bytes() == Path("covariates.tsv").read_bytes()


def test_tables_and_the_account_go_to_a_folder(locinet, table):
    assert locinet(*SCAN, "--tables", "a/b").stdout == table
    assert Path("a/b/results.tsv").read_text() == table
    assert len(list(Path("a/b").glob("*.tsv"))) > 1
    assert list(json.loads(Path("a/b/job.json").read_text())) == [
        "summary",
        "warnings",
        "provenance",
    ]


def test_detail_shows_a_gene_for_each_trait(locinet):
    details = json.loads(locinet(*SCAN, "--detail", "G00003").stdout)
    assert [detail["row"]["trait"] for detail in details] == ["trait1", "trait2"]
    for detail in details:
        assert detail["row"]["gene"] == "G00003"
        assert len(detail["genes"]) == detail["row"]["n_genes"]


def test_a_full_disk_is_an_error(locinet):
    with open("/dev/full", "w") as full:
        assert "No space left" in locinet(*SCAN, stdout=full, status=1).stderr
        assert "No space left" in locinet("--version", stdout=full, status=1).stderr


def test_a_reader_that_leaves_costs_no_warning(locinet):
    reader, writer = os.pipe()
    os.close(reader)
    run = locinet(*SCAN, stdout=writer, status=-signal.SIGPIPE)
    os.close(writer)
    assert "warning" in run.stderr and "error" not in run.stderr


def test_a_terminal_shows_progress(build):
    """The job is kept waiting for an input, so that it outlasts the first drawing."""
    terminal, follower = pty.openpty()
    arguments = [word.replace("traits.tsv", "/dev/stdin") for word in SCAN]
    with subprocess.Popen(
        [build / "locinet", *arguments, "--output", "out.tsv"],
        stdin=subprocess.PIPE,
        stderr=follower,
        env={**os.environ, "TERM": "xterm"},
    ) as process:
        os.close(follower)
        shown = os.read(terminal, 4096)
        process.communicate(Path("traits.tsv").read_bytes())
    os.close(terminal)
    assert re.search(rb"\[\.+\] +0% reading inputs", shown)
    assert process.returncode == 0


@pytest.mark.threads
def test_all_cores_stay_usable_and_blas_starts_no_threads(build, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    arguments = [word.replace("traits.tsv", "fifo") for word in SCAN]
    os.mkfifo("fifo")
    with subprocess.Popen([build / "locinet", *arguments, "--threads", "1"]) as process:
        with open("fifo", "w"):
            cores = os.sched_getaffinity(process.pid)
            n_threads = len(os.listdir(f"/proc/{process.pid}/task"))
    assert cores == os.sched_getaffinity(0)
    is_under_tsan = b"__tsan_init" in (build / "locinet").read_bytes()
    assert n_threads == 2 + is_under_tsan  # which has a thread of its own


def within_addresses(megabytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    return limit


@pytest.mark.release_only  # a sanitizer maps terabytes
def test_a_limit_on_addresses_gives_fewer_threads_or_a_refusal(build, table):
    statuses = []
    for megabytes in [*range(120, 400, 20), 600, 1000, 2000]:
        command = [build / "locinet", *SCAN, "--threads=16"]
        run = subprocess.run(
            command, capture_output=True, text=True, preexec_fn=within_addresses(megabytes)
        )
        assert run.stdout == table or re.search("ulimit -v|budget", run.stderr), run.stderr
        statuses.append(run.returncode)
    assert statuses == sorted(statuses, reverse=True) and set(statuses) == {0, 2}
