"""The benchmark's row on importing: made-up inputs at two sizes, and VCFs beside plink2."""

import gzip
import random
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from common import output_of
from timing import Bench

N_SAMPLES = 2504
VCF_BYTES = 300_000_000
N_VARIANTS = 2_000_000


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
