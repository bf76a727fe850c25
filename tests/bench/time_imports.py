"""Times the import of large made-up inputs: VCFs beside plink2, and tables at two sizes.

    python3 tests/bench/time_imports.py [--locinet build/locinet] [--folder DIR]

It writes up to 1.3 GB at a time. Each figure is the least of three runs on one thread, in seconds
of CPU (user and system), with the file in the page cache.
"""

import argparse
import gzip
import os
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

N_SAMPLES = 2504
VCF_BYTES = 10**9


def measure(*command: object) -> tuple[float, int]:
    """Seconds of CPU, and peak megabytes."""
    runs = []
    for _ in range(3):
        process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode == 0, command
        runs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024))
    return min(runs)


def vcf(size: int, keys: str, call: Callable[[int, int], str]) -> Iterator[str]:
    rng = random.Random(1)
    names = "\t".join(f"s{i}" for i in range(N_SAMPLES))
    yield "##fileformat=VCFv4.2\n##contig=<ID=1>\n"
    yield '##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
    yield f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{names}\n"
    rows = [
        "\t".join(call(int(rng.random() < p), int(rng.random() < p)) for _ in range(N_SAMPLES))
        for p in (rng.uniform(0.02, 0.5) for _ in range(200))
    ]
    for i in range(size // len(rows[0])):
        yield f"1\t{i + 1}\trs{i}\tA\tG\t.\tPASS\t.\t{keys}\t{rows[i % len(rows)]}\n"


def plain_vcf(size: int) -> Iterator[str]:
    return vcf(size, "GT", lambda a, b: f"{a}|{b}")


def rich_vcf(size: int) -> Iterator[str]:
    return vcf(size, "GT:DP:DS", lambda a, b: f"{a}/{b}:{random.randint(1, 60)}:{a + b}.02")


def x_vcf(size: int) -> Iterator[str]:
    return vcf(size, "GT", lambda a, b: random.choice([f"{a}|{b}", f"{a}"]))


def string_links(n_lines: int) -> Iterator[str]:
    rng = random.Random(1)
    names = [f"9606.ENSP{rng.randrange(10**6):011}" for _ in range(19600)]
    yield "protein1 protein2 combined_score\n"
    for i in range(n_lines):
        yield f"{names[i * len(names) // n_lines]} {rng.choice(names)} {rng.randint(150, 999)}\n"


def sample_table(n_rows: int) -> Iterator[str]:
    yield "FID IID " + " ".join(f"y{i}" for i in range(20)) + "\n"
    values = [" ".join(f"{random.gauss(0, 1):.6f}" for _ in range(20)) for _ in range(999)]
    yield from (f"f{i} s{i} {values[i % 999]}\n" for i in range(n_rows))


def gtf(n_genes: int) -> Iterator[str]:
    for i in range(n_genes):
        place = f"{i * 1000 + 1}\t{i * 1000 + 900}\t.\t+\t."
        for kind in ["gene"] + ["exon", "CDS"] * 5:
            yield f'{i % 22 + 1}\tx\t{kind}\t{place}\tgene_id "G{i}"; protein_id "P{i}";\n'


def write(path: Path, lines: Iterator[str]) -> Path:
    with gzip.open(path, "wt", 1) if path.suffix == ".gz" else open(path, "w") as file:
        file.writelines(lines)
    return path


def time_imports(locinet: Path, folder: Path) -> None:
    print("input\tseconds\tpeak MB\tseconds at a tenth of the size\tplink2 seconds")
    cases: list[tuple[str, Callable[[int], Iterator[str]], int]] = [
        ("calls_only.vcf", plain_vcf, VCF_BYTES),
        ("more_fields.vcf", rich_vcf, VCF_BYTES),
        ("half_haploid.vcf", x_vcf, VCF_BYTES),
        ("string_links.txt.gz", string_links, 13_000_000),
        ("phenotypes.txt", sample_table, 1_000_000),
        ("genes.gtf", gtf, 600_000),
    ]
    for name, make, size in cases:
        small, _ = measure(locinet, "inspect", write(folder / name, make(size // 10)))
        path = write(folder / name, make(size))
        seconds, megabytes = measure(locinet, "inspect", path)
        peer = ["plink2", "--vcf", path, "--threads", 1, "--memory", 2000, "--out", folder / "out"]
        peer_seconds = f"{measure(*peer)[0]:.2f}" if path.suffix == ".vcf" else "NA"
        print(f"{name}\t{seconds:.2f}\t{megabytes}\t{small:.2f}\t{peer_seconds}", flush=True)
        path.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locinet", type=Path, default=Path("build/locinet"))
    parser.add_argument("--folder", type=Path, help="for the inputs; by default the temporary one")
    arguments = parser.parse_args()
    random.seed(1)
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        time_imports(arguments.locinet, Path(folder))


if __name__ == "__main__":
    main()
