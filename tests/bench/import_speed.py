"""The benchmark's row on importing: made-up inputs at two sizes, and genotypes beside plink2."""

import gzip
import random
import resource
import shutil
import struct
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from common import output_of
from timing import Bench, Timed

N_SAMPLES = 2504
VCF_BYTES = 300_000_000
N_VARIANTS = 2_000_000
N_IMPUTED_SAMPLES = 10_000
N_IMPUTED_VARIANTS = 40_000
MAX_RATIO = 1.5  # to `plink2 --freq`


def vcf(size: int, keys: str, call: Callable[[int, int], str], alt: str = "G") -> Iterator[str]:
    rng = random.Random(1)
    names = "\t".join(f"s{i}" for i in range(N_SAMPLES))
    yield "##fileformat=VCFv4.2\n##contig=<ID=1>\n"
    yield '##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
    yield f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{names}\n"
    rows = [
        "\t".join(call(int(rng.random() < p), int(rng.random() < p)) for _ in range(N_SAMPLES))
        for p in (rng.uniform(0.02, 0.5) for _ in range(30))
    ]
    for i in range(size // len(rows[0])):
        yield f"1\t{i + 1}\trs{i}\tA\t{alt}\t.\tPASS\t.\t{keys}\t{rows[i % len(rows)]}\n"


def plain_vcf(size: int) -> Iterator[str]:
    return vcf(size, "GT", lambda a, b: f"{a}|{b}")


def rich_vcf(size: int) -> Iterator[str]:
    return vcf(size, "GT:DP:DS", lambda a, b: f"{a}/{b}:{random.randint(1, 60)}:{a + b}.02")


def x_vcf(size: int) -> Iterator[str]:
    return vcf(size, "GT", lambda a, b: random.choice([f"{a}|{b}", f"{a}"]))


def triploid_vcf(size: int) -> Iterator[str]:
    return vcf(size, "GT", lambda a, b: f"{a}/{b}" + "/0" * (random.random() < 0.01))


def repeat_vcf(size: int) -> Iterator[str]:
    lengths = ",".join("AC" * n for n in range(1, 21))
    return vcf(size, "GT", lambda a, b: f"{a * 17}/{b * 4}", lengths)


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


def gff3(n_genes: int) -> Iterator[str]:
    yield "##gff-version 3\n"
    for i in range(n_genes):
        start = f"{i % 22 + 1}\tx\t%s\t{i * 1000 + 1}\t{i * 1000 + 900}\t.\t+\t.\t"
        yield start % "gene" + f"ID=gene:G{i};Name=S{i};biotype=protein_coding\n"
        yield start % "mRNA" + f"ID=transcript:T{i};Parent=gene:G{i}\n"
        yield 8 * (start % "CDS" + f"ID=CDS:P{i};Parent=transcript:T{i};protein_id=P{i}\n")


def gene_sets(n_sets: int) -> Iterator[str]:
    genes = [f"ENSG{gene:011}" for gene in range(20_000)]
    return ("\t".join([f"set{i}", "-", *random.sample(genes, 100)]) + "\n" for i in range(n_sets))


def sites(count: int) -> Iterator[tuple[int, int]]:
    return ((1 + i * 22 // count, 100 * i % 200_000_000 + 1) for i in range(count))


def variant_list(count: int) -> Iterator[str]:
    return (f"{chromosome}:{position}\n" for chromosome, position in sites(count))


def eqtl_pairs(count: int) -> Iterator[str]:
    yield "variant_id\tgene_id\tpval_nominal\tpval_nominal_threshold\n"
    for c, position in sites(count):
        yield f"chr{c}_{position}_A_G_b38\tENSG{position // 20_000:011}.1\t1e-9\t1e-5\n"


def bim(count: int) -> Iterator[str]:
    return (f"{c}\trs{c}_{position}\t0\t{position}\tA\tG\n" for c, position in sites(count))


def write(path: Path, lines: Iterator[str]) -> Path:
    with gzip.open(path, "wt", 1) if path.suffix == ".gz" else open(path, "w") as file:
        file.writelines(lines)
    return path


def complete_plink(path: Path, n_variants: int) -> Path:
    """Adds 400 samples to a .bim."""
    write(path.with_suffix(".fam"), (f"s{i} s{i} 0 0 0 -9\n" for i in range(400)))
    path.with_suffix(".bed").write_bytes(b"\x6c\x1b\x01" + b"\xe8" * 100 * n_variants)
    return path.with_suffix(".bed")


def convert(path: Path) -> Path:
    """From the text of a VCF to what its name says."""
    text = path.rename(path.with_name("text.vcf"))
    form = "-Ob1" if path.suffix == ".bcf" else "-Oz1"
    output_of(["bcftools", "view", form, "-o", str(path), str(text)])
    return path


# The label, the file's name, what makes its lines, and their size.
CASES: list[tuple[str, str, Callable[[int], Iterator[str]], int]] = [
    ("VCF of 300 MB, `GT` alone", "a.vcf", plain_vcf, VCF_BYTES),
    ("The same, bgzipped", "a.vcf.bgz", plain_vcf, VCF_BYTES),
    ("The same, as BCF", "a.bcf", plain_vcf, VCF_BYTES),
    ("VCF of 300 MB, `GT:DP:DS`", "a.vcf", rich_vcf, VCF_BYTES),
    ("VCF of 300 MB, half of the calls haploid", "a.vcf", x_vcf, VCF_BYTES),
    ("VCF of 300 MB, 21 alleles at a site", "a.vcf", repeat_vcf, VCF_BYTES),
    ("VCF of 300 MB, some calls triploid", "a.vcf", triploid_vcf, VCF_BYTES),
    ("PLINK, 2 million variants of 400 samples", "a.bim", bim, N_VARIANTS),
    ("STRING links, 3 million lines, gzipped", "links.txt.gz", string_links, 3_000_000),
    ("20 traits of 500,000 samples", "traits.txt", sample_table, 500_000),
    ("GTF of 2.2 million lines", "genes.gtf", gtf, 200_000),
    ("GFF3 of 2 million lines", "genes.gff3", gff3, 200_000),
    ("GMT of 30,000 sets", "sets.gmt", gene_sets, 30_000),
    ("A list of 2 million variants", "variants.txt", variant_list, N_VARIANTS),
    ("GTEx's pairs, 2 million", "Liver.signif_pairs.txt", eqtl_pairs, N_VARIANTS),
]


def make_input(path: Path, make: Callable[[int], Iterator[str]], size: int) -> Path:
    write(path, make(size))
    if path.suffix == ".bim":
        return complete_plink(path, size)
    return convert(path) if path.suffix in (".bcf", ".bgz") else path


def imports(bench: Bench) -> None:
    """`locinet inspect` on each kind of input"""
    random.seed(bench.seed)
    for label, name, make, size in CASES:
        folder = bench.new_folder()
        runs = []
        for share in 0.1, 1:
            path = make_input(folder / name, make, bench.scaled(int(share * size)))
            runs.append(bench.time([str(bench.build / "locinet"), "inspect", str(path)]))
        peer = ""
        if make in (plain_vcf, rich_vcf, x_vcf) and path.suffix == ".vcf":
            flags = ["--threads", "1", "--memory", "2000", "--out", str(folder / "out")]
            flags = ["dosage=DS"] * (make is rich_vcf) + flags
            peer = f"{bench.time(['plink2', '--vcf', str(path), *flags]).seconds:.2f}"
        bench.add_row(
            "Imports",
            {
                "Input": label,
                "Seconds": f"{runs[1].seconds:.2f}",
                "At a tenth of the size": f"{runs[0].seconds:.2f}",
                "Peak MB": f"{runs[1].megabytes:.0f}",
                "plink2, seconds": peer,
            },
        )
        shutil.rmtree(folder)


def imputed_variant(rng: np.random.Generator) -> bytes:
    """A BGEN's genotype data. Most variants are rare, and 1% to all of the haplotypes uncertain."""
    shape = (2, N_IMPUTED_SAMPLES)
    alleles = rng.random(shape) < 0.5 * 10 ** rng.uniform(-3, 0)
    errors = rng.beta(0.5, 12, shape) * (rng.random(shape) < 10 ** rng.uniform(-2, 0))
    first, second = abs(alleles - errors)
    none, both = np.round(255 * (1 - first) * (1 - second)), np.floor(255 * first * second)
    data = struct.pack("<IHBB", N_IMPUTED_SAMPLES, 2, 2, 2) + b"\2" * N_IMPUTED_SAMPLES + b"\0\10"
    data += np.column_stack([none, 255 - none - both]).astype(np.uint8).tobytes()
    packed = zlib.compress(data)
    return struct.pack("<II", 4 + len(packed), len(data)) + packed


def write_imputed(prefix: Path, n_variants: int, seed: int) -> list[str]:
    """Returns how plink2 reads it."""
    rng = np.random.default_rng(seed)
    variants = [imputed_variant(rng) for _ in range(500)]
    with open(f"{prefix}.bgen", "wb") as file:
        file.write(struct.pack("<IIII4sI", 20, 20, n_variants, N_IMPUTED_SAMPLES, b"bgen", 9))
        for i in range(n_variants):
            site = struct.pack("<HH9sHcIH", 0, 9, b"rs%07d" % i, 1, b"1", i + 1, 2)
            file.write(site + struct.pack("<IcIc", 1, b"A", 1, b"G") + variants[i % len(variants)])
    names = (f"0 s{i} 0\n" for i in range(N_IMPUTED_SAMPLES))
    write(Path(f"{prefix}.sample"), iter(["ID_1 ID_2 missing\n0 0 0\n", *names]))
    return ["--bgen", f"{prefix}.bgen", "ref-first", "--sample", f"{prefix}.sample"]


BGEN = "--bgen {}.bgen ref-first --sample {}.sample"

# The label, the suffix, how plink2 writes and reads it, and its share of the variants.
FORMATS = [
    ("PLINK 2, calls", "pgen", "--make-pgen erase-dosage", "--pfile {}", 1),
    ("PLINK 2, dosages", "pgen", "--make-pgen", "--pfile {}", 1),
    ("BGEN 1.2, 8 bits", "bgen", "--export bgen-1.2 bits=8 ref-first", BGEN, 0.5),
    ("BGEN 1.3, 16 bits", "bgen", "--export bgen-1.3 ref-first", BGEN, 0.5),
    ("VCF, `GT:DS`", "vcf", "--export vcf vcf-dosage=DS-force", "--vcf {}.vcf dosage=DS", 0.1),
    ("BCF, `GT:DS`", "bcf", "--export bcf vcf-dosage=DS-force", "--bcf {}.bcf dosage=DS", 0.1),
]


def processor_time(bench: Bench, command: list[str]) -> Timed:
    """Not the time on the clock, since plink2 starts threads even when told to use one."""
    runs = []
    for _ in range(3):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        run = bench.time(command)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        runs.append(Timed(seconds, run.output, run.megabytes))
    return Timed.median(runs)


def dosages(bench: Bench) -> None:
    """Reading every dosage of each format, beside `plink2 --freq`"""
    program = str(bench.build / "tests/bench/frequencies")
    for label, suffix, writing, reading, share in FORMATS:
        folder = bench.new_folder()
        prefix = folder / "a"
        plink2 = ["plink2", "--threads", "1", "--memory", "2000", "--out", str(prefix)]
        runs = []
        for size in 0.1 * share, share:
            n_variants = bench.scaled(int(size * N_IMPUTED_VARIANTS))
            source = write_imputed(folder / "source", n_variants, bench.seed)
            output_of([*plink2, *source, *writing.split()])
            runs.append(processor_time(bench, [program, f"{prefix}.{suffix}"]))
        words = [word.replace("{}", str(prefix)) for word in reading.split()]
        peer = processor_time(bench, [*plink2, *words, "--freq"])
        rows = Path(f"{prefix}.afreq").read_text().splitlines()[1:]
        expected = sum(float(row.split("\t")[-2]) for row in rows) / len(rows)
        bench.check(abs(float(runs[1].output) / expected - 1) < 1e-5, f"{label}: not plink2's")
        ratio = runs[1].seconds / peer.seconds
        if ratio > MAX_RATIO:
            bench.missed.append(f"{label} takes {ratio:.1f} times as long as plink2")
        bench.add_row(
            "Dosages",
            {
                "Format": label,
                "Variants": f"{n_variants:,}",
                "Processor seconds": f"{runs[1].seconds:.2f}",
                "plink2's": f"{peer.seconds:.2f}",
                "Peak MB": f"{runs[1].megabytes:.0f}",
                "MB at a tenth of the size": f"{runs[0].megabytes:.0f}",
            },
        )
        shutil.rmtree(folder)
