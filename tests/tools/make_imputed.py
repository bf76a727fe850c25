"""Writers of BGEN and PLINK 2 files."""

import struct
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from make_cohort import Counts, write_rows


def text(value: str, length_format: str = "H") -> bytes:
    return struct.pack("<" + length_format, len(value.encode())) + value.encode()


def bgen_data(
    n_alleles: int, ploidies: Sequence[int], values: Sequence[int], bits: int, is_phased: bool
) -> bytes:
    """A missing sample has 128 added to its ploidy."""
    real = [ploidy % 128 for ploidy in ploidies]
    packed = sum(value << bits * i for i, value in enumerate(values))
    return (
        struct.pack("<IHBB", len(ploidies), n_alleles, min(real), max(real))
        + bytes([*ploidies, is_phased, bits])
        + packed.to_bytes((len(values) * bits + 7) // 8, "little")
    )


def bgen(
    n_samples: int,
    variants: Sequence[tuple[str, Sequence[str], bytes]],
    names: Sequence[str] = (),
    is_compressed: bool = False,
    places: Sequence[tuple[str, int]] = (),
) -> bytes:
    """A variant is its rsID, its alleles and its bgen_data()."""
    listed = b"".join(map(text, names))
    listed = struct.pack("<II", 8 + len(listed), n_samples) + listed if names else b""
    flags = is_compressed | 2 << 2 | bool(names) << 31
    content = struct.pack("<IIII", 24 + len(listed), 24, len(variants), n_samples)
    content += b"bgenfree" + struct.pack("<I", flags) + listed
    for i, (rsid, alleles, data) in enumerate(variants):
        data = struct.pack("<I", len(data)) + zlib.compress(data) if is_compressed else data
        chromosome, position = places[i] if places else ("01", i + 1)
        content += text(f"id{i}") + text(rsid) + text(chromosome)
        content += struct.pack("<IH", position, len(alleles))
        content += b"".join(text(allele, "I") for allele in alleles)
        content += struct.pack("<I", len(data)) + data
    return content


def write_pgen(folder: Path, samples: list[str], bim: list[list[str]], counts: Counts) -> None:
    """In records of fixed width, with dosages a little nearer to 1 than the calls."""
    write_rows(folder / "imputed.psam", zip(["#IID", *samples]))
    sites = ((chrom, position, name, ref, alt) for chrom, name, _, position, alt, ref in bim)
    write_rows(folder / "imputed.pvar", [("#CHROM", "POS", "ID", "REF", "ALT"), *sites])
    padded = np.pad(counts, ((0, 0), (0, -len(samples) % 4)))
    calls = sum(padded[:, i::4] << 2 * i for i in range(4))
    dosages = (16384 * (0.05 + 0.95 * counts)).astype("<u2").view(np.uint8)
    header = b"\x6c\x1b\x03" + struct.pack("<IIB", len(bim), len(samples), 0x80)
    (folder / "imputed.pgen").write_bytes(header + np.hstack([calls, dosages]).tobytes())


def write_bgen(folder: Path, samples: list[str], bim: list[list[str]], counts: Counts) -> None:
    chances = np.array([[243, 12], [6, 243], [0, 12]])  # of no copy and of one, in 255ths
    variants = [
        (name, (ref, alt), bgen_data(2, [2] * len(samples), row.ravel().tolist(), 8, False))
        for (_, name, _, _, alt, ref), row in zip(bim, chances[counts])
    ]
    places = [(row[0], int(row[3])) for row in bim]
    (folder / "imputed.bgen").write_bytes(bgen(len(samples), variants, samples, True, places))
