"""A few rounds of check_full_disk.py, which needs a process of its own to mount a small disk."""

import subprocess
import sys

import check_full_disk
import pytest
from check_full_disk import IN_PRIVATE, MOUNT

pytestmark = pytest.mark.long


def test_a_full_disk_harms_nothing_and_can_be_cleared(build, tmp_path):
    if subprocess.run([*IN_PRIVATE, *MOUNT, tmp_path], capture_output=True).returncode != 0:
        pytest.skip("needs user namespaces, to mount a small disk")
    command = [sys.executable, check_full_disk.__file__, "--build", build, "3"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
