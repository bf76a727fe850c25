"""Fixtures for tests on a real cluster; `./run test slurm` runs them."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from cluster import Cluster
from make_cohort import SHAPES, make_cohort


@pytest.fixture(scope="session")
def build() -> Path:
    return (Path(__file__).parents[2] / os.environ.get("LOCINET_BUILD", "build")).resolve()


@pytest.fixture(scope="session")
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Cluster]:
    started = Cluster(tmp_path_factory.mktemp("slurm"))
    yield started
    for program in reversed([*started.services]):
        started.stop(program)


@pytest.fixture(scope="session")
def cohort(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("cohort")
    make_cohort(SHAPES["tiny"], folder)
    return folder
