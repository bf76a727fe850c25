"""A tiny run of the simulation behind docs/simulation.md."""

import runpy
import subprocess
import sys

import numpy as np
import pytest

pytestmark = pytest.mark.release_only

SCRIPT = "tests/bench/simulate_scan.py"


def test_average_precision(root):
    average_precision = runpy.run_path(str(root / SCRIPT))["average_precision"]
    scores = np.array([9, 7, 5, 0, 0, 0])
    assert average_precision(scores, [0, 1]) == 1
    assert average_precision(scores, [0, 2, 3]) == pytest.approx((1 + 2 / 3 + 3 / 6) / 3)


@pytest.mark.long
def test_neighborhoods_win_only_where_causal_genes_are_neighbors(root, build):
    flags = ["--locinet", build / "locinet", "--shape=tiny", "--causal-genes=10", "--replicates=4"]
    output = subprocess.check_output([sys.executable, root / SCRIPT, *flags], text=True)
    rows = [line[2:-2].split(" | ") for line in output.splitlines() if "±" in line]
    cells = {name: [float(cell.split()[0]) for cell in row] for name, *row in rows}
    share, neighborhoods, genes = cells["Base case"]
    assert share > 0.7 and neighborhoods > genes
    share, neighborhoods, genes = cells["Neighbor share 0"]
    assert share == 0 and neighborhoods < genes
    assert len(cells["3 causal genes, c = 0"]) == 5
