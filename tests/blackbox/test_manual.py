"""The manual pages that the build makes."""

import re
import subprocess

import pytest

pytestmark = pytest.mark.release_only  # a sanitized build makes no manual


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    return done.stdout + done.stderr


@pytest.fixture
def read(build):
    """A page as a reader sees it. It must be sound."""

    def render(name):
        path = build / "docs/man" / name
        faults = output_of("mandoc", "-Tlint", "-Wwarning", path).splitlines()
        assert [fault for fault in faults if "missing date" not in fault] == []
        return re.sub(".\b", "", output_of("mandoc", "-Tascii", path))

    return render


def flags_in(text):
    return set(re.findall(r"--[a-z][a-z0-9-]*", text)) - {"--help"}


def test_every_command_has_its_flags(read, locinet):
    page = read("locinet.1")
    general, *sections = re.split(r"(?m)^   (?=locinet )", page)

    def check(*words):
        text = locinet("help", *words).stdout
        for name in re.findall(r"(?m)^  ([\w-]+)", text.partition("\nCommands:")[2]):
            check(*words, name)
        own = next(
            part for part in ["locinet ", *sections] if part.split()[1:][: len(words)] == [*words]
        )
        assert flags_in(text) <= flags_in(general + own), words

    check()


def test_the_daemon_has_its_flags(read, build):
    assert flags_in(read("locinetd.8")) == flags_in(output_of(build / "locinetd", "--help"))


@pytest.mark.parametrize("group", ["server", "limits", "slurm"])
def test_every_setting_is_explained(read, build, tmp_path, group):
    (tmp_path / "conf").write_text(f"[{group}]\nqqqq = 1\n")
    refusal = output_of(build / "locinetd", "--config", tmp_path / "conf")
    settings = refusal.partition("expected one of ")[2].strip().split(", ")
    section = read("locinetd.conf.5").split(f"[{group}]")[1].split("\n   [")[0]
    assert sorted(re.findall(r"(?m)^       ([a-z_]+) = ", section)) == sorted(settings)
