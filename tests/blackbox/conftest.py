"""Fixtures for tests of the real binaries, which are taken from $LOCINET_BUILD (default build/)."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from contract import Contract
from daemon import Daemon
from studies import Scanner
from inputs import Inputs
from make_cohort import SHAPES, make_cohort

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
TIMEOUT_SECONDS = 600

# The tests' jobs must not go to a server that their runner uses.
for variable in ("SERVER", "TOKEN", "TOKEN_FILE", "CA_FILE"):
    os.environ.pop(f"LOCINET_{variable}", None)

# No test may fetch from a maker's site, or touch its runner's references. Nothing can be in these.
os.environ["LOCINET_MIRROR"] = os.environ["LOCINET_REFERENCES"] = os.devnull

# A shell starts a background job with Ctrl-C ignored, and the programs would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Run(subprocess.CompletedProcess):
    """A finished command."""

    @property
    def rows(self) -> list[dict[str, str]]:
        """Standard output, read as TSV."""
        header, *lines = (line.split("\t") for line in self.stdout.rstrip("\n").split("\n"))
        return [dict(zip(header, line, strict=True)) for line in lines]


@pytest.fixture(scope="session")
def root() -> Path:
    """The top of the checkout."""
    return ROOT


@pytest.fixture(scope="session")
def build() -> Path:
    """The folder that holds locinet and locinetd."""
    return (ROOT / os.environ.get("LOCINET_BUILD", "build")).resolve()


@pytest.fixture(scope="session", autouse=True)
def contract(build) -> Contract:
    """The OpenAPI document, against which every Daemon checks each answer."""
    contract = Contract(json.loads(subprocess.check_output([build / "locinetd", "--openapi"])))
    Daemon.check_answer = contract.check
    return contract


@pytest.fixture(scope="session")
def locinet(build):
    """Runs the command line, and fails the test unless it ends with `status`.

    `env` adds to the environment; other keywords go to subprocess.run().
    """

    def run(*arguments, status=0, env=None, **options) -> Run:
        done = subprocess.run(
            [build / "locinet", *map(str, arguments)],
            env={**os.environ, **(env or {})},
            text=True,
            timeout=TIMEOUT_SECONDS,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        )
        assert done.returncode == status, done.stderr
        return Run(done.args, done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def shared_data() -> Path:
    """Real public data, which is no part of the repository. Skips the test where it is absent."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the real data in ../shared/data")
    return SHARED / "data"


@pytest.fixture
def start_server(build, tmp_path_factory):
    """Starts a new Daemon, with its keywords. Each must stop cleanly when the test ends."""
    daemons = []

    def start(**options) -> Daemon:
        daemons.append(Daemon(build, tmp_path_factory.mktemp("daemon"), **options))
        return daemons[-1]

    yield start
    for daemon in daemons:
        daemon.stop()


@pytest.fixture
def server(start_server) -> Daemon:
    """A daemon with default settings and nothing stored."""
    return start_server()


@pytest.fixture
def refusal(build, tmp_path):
    """Starts a daemon that must refuse to serve, and gives its message."""

    def start(*flags, config="", state=tmp_path / "state", status=2):
        (tmp_path / "refused.conf").write_text(config)
        command = [build / "locinetd", "--config", tmp_path / "refused.conf", "--state-dir", state]
        done = subprocess.run(
            [*command, "--listen", "127.0.0.1:0", *flags],
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        return done.stderr

    return start


@pytest.fixture(scope="session")
def tiny_cohort(tmp_path_factory) -> Path:
    """A folder with a made-up cohort of 301 samples, 80 genes and one trait."""
    folder = tmp_path_factory.mktemp("tiny_cohort")
    make_cohort(SHAPES["tiny"], folder)
    return folder


@pytest.fixture(scope="session")
def two_trait_cohort(tmp_path_factory) -> Path:
    """The same with two traits."""
    folder = tmp_path_factory.mktemp("two_trait_cohort")
    make_cohort(SHAPES["tiny"], folder, traits=2)
    return folder


@pytest.fixture
def in_two_trait_cohort(two_trait_cohort, tmp_path, monkeypatch) -> None:
    """Makes a copy of that folder the working one."""
    shutil.copytree(two_trait_cohort, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def inputs(build, tmp_path) -> Inputs:
    """Writes small input files, and shows what a reader makes of them."""
    return Inputs(build, tmp_path)


@pytest.fixture
def scan(locinet, tmp_path) -> Scanner:
    return Scanner(locinet, tmp_path)


@pytest.fixture(scope="session")
def real_scans(shared_data) -> dict[str, dict]:
    """The inputs and trait of a scan of each real data set."""
    yeast, arabidopsis = shared_data / "yeast", shared_data / "arabidopsis"
    return {
        "yeast": {
            "genotypes": yeast / "bloom2015.bed",
            "phenotypes": yeast / "bloom2015.pheno",
            "genes": yeast / "Saccharomyces_cerevisiae.R64-1-1.81.gff3.gz",
            "network": yeast / "4932.protein.physical.links.v12.0.txt.gz",
            "traits": "ManganeseSulfate",
        },
        "arabidopsis": {
            "genotypes": arabidopsis / "avrRpm1.bed",
            "phenotypes": arabidopsis / "avrRpm1.pheno",
            "genes": arabidopsis / "genes.tsv",
            "network": arabidopsis / "network.tsv",
        },
    }


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and parallel workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None
