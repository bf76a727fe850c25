"""Input past a limit is refused within a little memory and time."""

import gzip
import resource

import pytest
from inputs import vcf

pytestmark = pytest.mark.release_only  # a sanitizer cannot start within the limit on memory

MEGABYTE = 1 << 20


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (768 * MEGABYTE,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def bomb(start: str, unit: str) -> bytes:
    """Expands to 8 GB, since gzip's members add up."""
    member = gzip.compress(unit.encode() * (8 * MEGABYTE // len(unit)))
    return gzip.compress(start.encode()) + member * 1000


CASES = {
    "empty lines": ("table", "IID y\na 1\n", "\n", "expands to more than 200 times"),
    "comments": ("genes", "##gff-version 3\n", "#\n", "expands to more than 200 times"),
    "one edge": ("network", "", "A B\n", "expands to more than 200 times"),
    "one alias": ("aliases", "", "A B\n", "expands to more than 200 times"),
    "one link": ("variant-genes", "", "rs1 B\n", "expands to more than 200 times"),
    "one line": ("genes", "", "A", "line longer than the limit of 64 MB"),
    "one record": ("genotypes", vcf("a"), "1\t5\t.\tA\tG\t.\t.\t.\tGT\t0/0\n", "200 times"),
    "wide VCF": ("genotypes", vcf(" ".join(map(str, range(2000)))), "\n", "700 times"),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.long
def test_gzip_without_end(locinet, inputs, case):
    kind, start, unit, message = CASES[case]
    path = inputs.write("a.gz", bomb(start, unit))
    assert message in locinet("inspect", f"--{kind}", path, status=2, preexec_fn=cap).stderr


@pytest.mark.parametrize(
    "kind, make, message",
    [
        ("network", lambda: "A B\n" * 9 + "x " * 2_000_001, "2000000 fields in a line"),
        ("network", lambda: "x\t" * 5_000_000, "2000000 fields in a line"),
        ("network", lambda: "A " + "B" * 16_001, "16000 bytes in an id"),
        ("table", lambda: "a" + ",1" * 200_000, "200000 columns"),
        ("table", lambda: "\n".join(map(str, range(2_000_001))), "2000000 samples"),
        ("genotypes", lambda: vcf("a", f"1 5 {'v' * 16_001} G GT 0/1"), "16000 bytes in an id"),
    ],
)
def test_sizes(locinet, inputs, kind, make, message):
    path = inputs.write("a.txt", make())
    assert message in locinet("inspect", f"--{kind}", path, status=2, preexec_fn=cap).stderr
