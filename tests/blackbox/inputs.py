"""Writing small inputs, and seeing all that a reader makes of them."""

import json
import struct
import subprocess
import zlib
from pathlib import Path

VCF_COLUMNS = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT"


class Inputs:
    """A folder of inputs. In text, each " | " stands for a tab."""

    def __init__(self, build: Path, folder: Path):
        self.program = build / "tests/formats/read-input"
        self.folder = folder

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        is_text = isinstance(content, str)
        path.write_bytes(content.replace(" | ", "\t").encode() if is_text else content)
        return path

    def _run(self, kind, paths, status):
        done = subprocess.run([self.program, kind, *paths], capture_output=True, timeout=120)
        assert done.returncode == status, done.stderr
        return done

    def read(self, kind: str, *paths: Path) -> dict:
        return json.loads(self._run(kind, paths, 0).stdout)

    def refusal(self, kind: str, *paths: Path) -> str:
        return self._run(kind, paths, 2).stderr.decode()

    def parse(self, kind: str, content: str | bytes, name: str = "a.txt") -> dict:
        return self.read(kind, self.write(name, content))

    def refuse(self, kind: str, content: str | bytes, name: str = "a.txt") -> str:
        return self.refusal(kind, self.write(name, content))

    def plink(self, samples: list[str], variants: list[tuple], name: str = "a") -> list[Path]:
        """`samples` are "FID IID"; a variant is (id, chromosome, position, calls like "012.")."""
        bed = bytearray(b"\x6c\x1b\x01")
        for *_, calls in variants:
            packed = sum("2.10".index(call) << 2 * i for i, call in enumerate(calls))
            bed += packed.to_bytes((len(samples) + 3) // 4, "little")
        bim = "".join(f"{c}\t{id_}\t0\t{position}\tG\tA\n" for id_, c, position, _ in variants)
        return [
            self.write(f"{name}.bed", bytes(bed)),
            self.write(f"{name}.bim", bim),
            self.write(f"{name}.fam", "".join(f"{sample} 0 0 0 -9\n" for sample in samples)),
        ]


def vcf(samples: str, *records: str, header: str = "") -> str:
    """`samples` is "a b"; a record is "CHROM POS ID ALT FORMAT CALL...", with spaces."""
    lines = [f"##fileformat=VCFv4.2\n{header}" + "\t".join([VCF_COLUMNS, *samples.split()])]
    for record in records:
        chromosome, position, id_, alt, *rest = record.split()
        lines.append("\t".join([chromosome, position, id_, "A", alt, ".", ".", ".", *rest]))
    return "\n".join(lines) + "\n"


def bgzip_blocks(data: bytes, size: int = 60000) -> list[bytes]:
    """The blocks of `data` in bgzip's format, with the empty one that marks the end."""
    blocks = []
    for part in [data[i : i + size] for i in range(0, len(data), size)] + [b""]:
        body = zlib.compress(part, wbits=-15)
        header = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0" + struct.pack("<H", len(body) + 25)
        blocks.append(header + body + struct.pack("<II", zlib.crc32(part), len(part)))
    return blocks


def dropped(summary: dict) -> dict[str, int]:
    return {reason: tally["count"] for reason, tally in summary.get("dropped", {}).items()}


def calls_of(genotypes: dict) -> list[str]:
    return [variant[3] for variant in genotypes["variants"]]


def plink2_calls(path: Path, folder: Path) -> list[str]:
    """plink2's reading of a VCF or BCF, in the form of calls_of(). Its export counts REF."""
    flag = "--bcf" if path.suffix == ".bcf" else "--vcf"
    options = "--vcf-half-call missing --allow-extra-chr --export A-transpose --memory 700"
    command = ["plink2", flag, path, *options.split(), "--threads", "1", "--out", folder / "oracle"]
    subprocess.run(command, capture_output=True, check=True)
    rows = (folder / "oracle.traw").read_text().splitlines()[1:]
    other_copies = {"0": "2", "1": "1", "2": "0", "NA": "."}
    return ["".join(other_copies[call] for call in row.split("\t")[6:]) for row in rows]
