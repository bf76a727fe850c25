"""Streams a PLINK set of COUNT megabytes to the daemon, whose memory must not grow with it.

The set is made as it is sent. The daemon's copy, in the folder that TMPDIR names, is deleted.
"""

import hashlib
import random
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from checks import main, megabytes, running
from daemon import Daemon, form
from make_cohort import BED_MAGIC
from served_cohort import stored_files

N_SAMPLES = 400_000
VARIANTS_PER_MEGABYTE = 4_000_000 // N_SAMPLES
SPARE_BYTES = 2 * 10**9  # that stay free on the disk
MOST_GROWTH_MB = 20


def check(build: Path, folder: Path, count: int, seed: int) -> str:
    free = shutil.disk_usage(folder).free
    assert free > count * 10**6 + SPARE_BYTES, f"{folder} has only {free // 10**6} MB free"
    fam = "".join(f"s{i} s{i} 0 0 0 -9\n" for i in range(N_SAMPLES))
    bim = "".join(f"1 v{i} 0 {i + 1} A G\n" for i in range(count * VARIANTS_PER_MEGABYTE))
    files = {"big.fam": fam.encode(), "big.bim": bim.encode(), "big.bed": b"<calls>"}
    body, headers = form(
        [("name", "big"), ("kind", "genotypes"), *(("file", file) for file in files.items())]
    )
    before, after = body.split(b"<calls>")
    headers["Content-Length"] = str(len(before) + len(BED_MAGIC) + count * 10**6 + len(after))
    megabyte = random.Random(seed).randbytes(10**6)
    checksum = hashlib.sha256(BED_MAGIC)
    peaks = []

    def stream() -> Iterator[bytes]:
        yield before + BED_MAGIC
        for _ in range(count):
            checksum.update(megabyte)
            yield megabyte
        peaks.append(megabytes(server, "VmHWM"))  # the import needs memory for the samples' ids
        yield after

    with running(Daemon(build, folder)) as server:
        peaks.append(megabytes(server, "VmHWM"))
        began = time.monotonic()
        server.request("POST", "/v1/datasets", stream(), headers).expect(201)
        seconds = time.monotonic() - began
        dataset = server.get("/v1/datasets/big", wait=300).expect(200)
        assert dataset["status"] == "ready", dataset
        assert dataset["files"][-1]["sha256"] == checksum.hexdigest()
        server.delete("/v1/datasets/big").expect(204)
        assert stored_files(server) == []
    report = (
        f"{count} MB took {seconds:.1f} s; the daemon's peak memory went from {peaks[0]:.0f} to "
        f"{peaks[1]:.0f} MB"
    )
    assert peaks[1] - peaks[0] <= MOST_GROWTH_MB, report
    return report


if __name__ == "__main__":
    main(check, __doc__, 10_000)
