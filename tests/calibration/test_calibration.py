"""Runs the calibration scripts of tests/bench with their own seeds and bounds.

A script takes `--build`, fails where a bound is missed, and calls common.require_data() before it
reads real data.
"""

import os
import subprocess
import sys

import pytest
from common import NO_DATA_STATUS, ROOT

# The sizes are those that fit the long tier's time.
COMMANDS = [
    "scan_calibration.py nulls --cohorts 400",
    "scan_calibration.py yeast --permutations 10 --samples 1000",
    "scan_calibration.py hubs --permutations 10",
    "scan_calibration.py planted --genes 520",
    "rank_calibration.py independent clumps clumps-coding pan-tissue",
    "enrich_calibration.py shuffled --runs 100",
    "enrich_calibration.py null --runs 50",
    "kinship_calibration.py mice scan explain",
    "kinship_calibration.py families --scale 0.25",
    "kinship_calibration.py rare",
]


@pytest.mark.timeout(1800)
@pytest.mark.parametrize("command", COMMANDS)
def test_p_values_are_calibrated(command):
    script, *arguments = command.split()
    build = ROOT / os.environ.get("LOCINET_BUILD", "build")
    done = subprocess.run(
        [sys.executable, ROOT / "tests/bench" / script, "--build", build, *arguments],
        stderr=subprocess.PIPE,
        text=True,
    )
    if done.returncode == NO_DATA_STATUS:
        pytest.skip(done.stderr.strip())
    assert done.returncode == 0, done.stderr
