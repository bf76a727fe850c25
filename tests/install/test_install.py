"""locinet as it is installed from a git URL and from the Debian package, with no checkout left."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from daemon import Daemon
from make_mirror import make_mirror
from mirror import Mirror

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "docs/example"
INPUTS = {
    "scan": {
        "genotypes": ("genotypes", "cohort.bed cohort.bim cohort.fam"),
        "phenotypes": ("table", "traits.tsv"),
        "covariates": ("table", "covariates.tsv"),
        "genes": ("genes", "genes.tsv"),
        "network": ("network", "network.tsv"),
    },
    "rank": {
        "variants": ("variants", "hits.txt"),
        "pathways": ("pathways", "pathways.gmt"),
        "eqtl": ("eqtl", "eqtl/blood.tsv eqtl/liver.tsv eqtl/muscle.tsv"),
        "network": ("network", "network.tsv"),
    },
}
PARAMETERS = {"scan": {"permutations": 10}, "rank": {}}


def run(*command, **options) -> str:
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def publish(repository: Path) -> str:
    """The URL of a repository that holds the working tree, committed or not."""
    run("git", "init", "--bare", repository)
    git = ("git", "--git-dir", repository, "--work-tree", ROOT)
    run(*git, "add", "--all")
    settings = ("user.name=test", "user.email=test@example.org", "commit.gpgSign=false")
    run(*git, *(word for setting in settings for word in ("-c", setting)), "commit", "-m", "All")
    return repository.as_uri()


@pytest.fixture(scope="module")
def folder(tmp_path_factory) -> Path:
    """Has locinet.deb, and `meson install`'s work in local/. One compilation serves both."""
    folder = tmp_path_factory.mktemp("install")
    clone = folder / "clone"
    run("git", "clone", publish(folder / "locinet.git"), clone)
    shutil.move(clone / run("./run", "package", cwd=clone).strip(), folder / "locinet.deb")
    build = clone / "build-package/locinet/build"
    run("meson", "setup", "--reconfigure", "--prefix", folder / "local", build, clone)
    run("meson", "install", "-C", build, "--no-rebuild")
    shutil.rmtree(clone)
    return folder


class Root:
    """A root folder with a dpkg database of its own. The package's scripts keep within it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        for name in "etc", "var/lib/dpkg", "idle":
            (path / name).mkdir(parents=True)
        for name in "systemctl", "deb-systemd-invoke":  # these would reach the machine's systemd
            (path / "idle" / name).symlink_to("/bin/true")

    def dpkg(self, *arguments) -> str:
        forces = "--force-script-chrootless", "--force-depends", "--force-not-root"
        environment = {**os.environ, "PATH": f"{self.path}/idle:/usr/sbin:/usr/bin:/sbin:/bin"}
        place = f"--root={self.path}", "--log=/dev/null"
        return run("fakeroot", "dpkg", *place, *forces, *arguments, env=environment)


@pytest.fixture
def root(folder, tmp_path) -> Root:
    root = Root(tmp_path / "root")
    root.dpkg("--install", folder / "locinet.deb")
    return root


def serve(server: Daemon, job_type: str) -> str:
    inputs = {name: f"{job_type}-{name}" for name in INPUTS[job_type]}
    for name, (kind, files) in INPUTS[job_type].items():
        server.upload(inputs[name], kind, *(EXAMPLE / file for file in files.split()))
    return server.tsv(server.run(job_type, inputs, **PARAMETERS[job_type]))


def run_command(programs: Path, job_type: str) -> str:
    command = [programs / "locinet", job_type]
    for name, (kind, files) in INPUTS[job_type].items():
        named = files.split()[:1] if kind == "genotypes" else files.split()
        command += [f"--{name}", *(EXAMPLE / file for file in named)]
    return run(*command, *(f"--{name}={value}" for name, value in PARAMETERS[job_type].items()))


@pytest.mark.parametrize("origin", ["git", "package"])
def test_both_programs_run_both_jobs(folder, root, tmp_path, monkeypatch, origin):
    monkeypatch.chdir(tmp_path)
    top = folder / "local" if origin == "git" else root.path
    programs = top / ("bin" if origin == "git" else "usr/bin")
    server = Daemon(programs, tmp_path, config=(top / "etc/locinet/locinetd.conf").read_text())
    try:
        tables = {job_type: serve(server, job_type) for job_type in INPUTS}
    finally:
        server.stop()
    assert tables == {job_type: run_command(programs, job_type) for job_type in INPUTS}
    planted = (EXAMPLE / "planted.tsv").read_text().splitlines()[1].split("\t")
    assert tables["scan"].splitlines()[1].startswith(f"{planted[0]}\t1\t{planted[1]}\t")
    assert tables["rank"].splitlines()[1].startswith("1\tEXP22\t")


@pytest.mark.parametrize("origin", ["git", "package"])
def test_two_commands_give_a_real_result(folder, root, tmp_path, origin):
    data = ROOT.parent / "shared/data"
    if not data.is_dir():
        pytest.skip("needs the real data in ../shared/data")
    locinet = (folder / "local" if origin == "git" else root.path / "usr") / "bin/locinet"
    mirror = Mirror(tmp_path / "mirror")
    make_mirror(locinet, "human-grch37", data, mirror.folder)
    env = {"HOME": str(tmp_path), "LOCINET_MIRROR": mirror.url}
    try:
        run(locinet, "references", "fetch", "human-grch37", env=env)
    finally:
        mirror.stop()
    study = data / "gwas/sumstats/ldl_ukb_chr16.z.tsv.gz"
    table = run(locinet, "enrich", "--sumstats", study, "--reference", "human-grch37", env=env)
    assert "CETP" in table.splitlines()[1]
    assert (tmp_path / ".local/share/locinet/references/ready").is_dir()


def test_package_sets_up_the_service(root):
    assert "locinet:" in (root.path / "etc/passwd").read_text()
    enabled = root.path / "etc/systemd/system/multi-user.target.wants/locinetd.service"
    unit = (root.path / enabled.readlink().relative_to("/")).read_text()
    assert "ExecStart=/usr/bin/locinetd --config /etc/locinet/locinetd.conf" in unit
    version = run(root.path / "usr/bin/locinetd", "--version").split()[1]
    assert f"Version: {version}\n" in root.dpkg("--status", "locinet")


def test_package_has_its_manuals(root):
    for name in (
        *("man/man1/locinet.1.gz", "man/man8/locinetd.8.gz", "man/man5/locinetd.conf.5.gz"),
        *("doc/locinet/docs/administration.md", "doc/locinet/examples/nginx.conf"),
        "bash-completion/completions/locinet",
    ):
        assert (root.path / "usr/share" / name).is_file()


def test_upgrade_keeps_settings_and_purge_keeps_data(folder, root):
    config, result = root.path / "etc/locinet/locinetd.conf", root.path / "var/lib/locinet/result"
    config.write_text("[server]\nworkers = 3\n")
    result.parent.mkdir()
    result.write_text("a day's work")
    root.dpkg("--install", folder / "locinet.deb")
    assert "workers = 3" in config.read_text()
    assert "/var/lib/locinet is kept" in root.dpkg("--purge", "locinet")
    assert result.read_text() == "a day's work"
    assert not config.exists() and not (root.path / "usr/bin/locinetd").exists()
