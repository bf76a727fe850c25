"""PLINK 2, BGEN and DS. plink2 writes and reads what it can; the rest is as specified."""

import gzip
import itertools
import random
import struct
import subprocess
from fractions import Fraction

import pytest
from imputed import HEADER, ONE, dosages_of, plink2, plink2_dosages, random_cohort
from inputs import calls_of, dropped, vcf
from make_imputed import bgen, bgen_data


def convert(inputs, text, *words, field="DS"):
    """Returns the prefix of what plink2 makes of a VCF."""
    source = inputs.write("source.vcf", text)
    samples = text.split("FORMAT\t")[1].split("\n")[0].split()
    sexes = "".join(f"{name} {2 - i % 2}\n" for i, name in enumerate(samples))
    sex_flags = ["--psam", inputs.write("sexes.psam", "#IID SEX\n" + sexes)]
    dosage = [f"dosage={field}"] if ":DS" in text else []
    plink2(inputs.folder / "a", "--vcf", source, *dosage, *sex_flags, *words)
    return inputs.folder / "a"


def files(prefix, *suffixes):
    return [prefix.with_name(f"{prefix.name}.{suffix}") for suffix in suffixes]


def pgen_set(prefix):
    return files(prefix, "pgen", "pvar", "psam")


def record_types(path):
    """Of a .pgen with one block."""
    content = path.read_bytes()
    count = int.from_bytes(content[3:7], "little")
    if content[11] & 4:
        return set(content[20 : 20 + count])
    return {content[20 + i // 2] >> 4 * (i % 2) & 15 for i in range(count)}


# PLINK 2.


@pytest.mark.parametrize("field", [None, "DS", "HDS"])
@pytest.mark.parametrize("n_samples", [1, 7, 255, 256, 257, 1100])
def test_pgen_equals_plink2(inputs, n_samples, field):
    text = random_cohort(n_samples, n_samples, 300, with_dosages=bool(field))
    prefix = convert(inputs, text, "--make-pgen", field=field)
    read = inputs.read("genotypes", *pgen_set(prefix))
    assert dosages_of(read) == plink2_dosages(inputs.folder, "--pfile", prefix)
    assert read["summary"]["has_dosages"] == bool(field)
    source = inputs.read("genotypes", inputs.folder / "source.vcf")
    assert [v[:3] for v in read["variants"]] == [v[:3] for v in source["variants"]]
    assert (read["alleles"], read["samples"]) == (source["alleles"], source["samples"])
    if n_samples == 1100:
        types = record_types(pgen_set(prefix)[0])
        assert {type_ & 7 for type_ in types} == {0, 1, 2, 3, 4, 6, 7}
        tracks = {None: {8, 16, 24}, "DS": {0x20, 0x30, 0x40, 0x50, 0x60, 0x70}, "HDS": {0xF0}}
        assert {type_ & ~7 for type_ in types} >= tracks[field]


@pytest.mark.parametrize("n_samples, n_variants", [(65535, 6), (65536, 6), (3, 66000)])
def test_pgen_with_wide_lists_and_several_blocks(inputs, n_samples, n_variants):
    prefix = inputs.folder / "a"
    rare = ["0.99", "dosage-freq=0.3", "--seed", 1]
    plink2(prefix, "--dummy", n_samples, n_variants, *rare, "--make-pgen")
    read = inputs.read("genotypes", *pgen_set(prefix))
    assert dosages_of(read) == plink2_dosages(inputs.folder, "--pfile", prefix)


@pytest.mark.parametrize(
    "flags, suffixes",
    [
        ("--make-pgen vzs", "pgen pvar.zst psam"),
        ("--make-pgen pvar-cols=vcfheader,qual,filter,info,cm psam-cols=fid,sid", "pgen pvar psam"),
        ("--make-bpgen", "pgen bim fam"),
        ("--make-bpgen vzs", "pgen bim.zst fam"),
    ],
)
def test_each_form_of_a_pgen_set(inputs, locinet, flags, suffixes):
    prefix = convert(inputs, random_cohort(1, 9, 20, with_dosages=True), *flags.split())
    paths = files(prefix, *suffixes.split())
    read, source = inputs.read("genotypes", *paths), inputs.folder / "source.vcf"
    expected = inputs.read("genotypes", source)
    assert all(read[key] == expected[key] for key in ["variants", "alleles", "dosages"])
    assert [iid for _, iid in read["samples"]] == [f"s{i}" for i in range(9)]
    for path in prefix, *paths:
        assert "PLINK 2" in locinet("inspect", path).stdout


@pytest.mark.parametrize("mode", [2, 3, 4])
def test_fixed_width_pgen(inputs, mode):
    """The codes are 1, 3, 2, 0 and 3. A flag for each variant's REF comes before the records."""
    dosages = [ONE + 9, ONE // 2, 2 * ONE, 0, 65535]
    tracks = [struct.pack("<5H", *dosages), struct.pack("<5h", 0, 0, 0, 0, -32768)]
    record = b"\x2d\x03" + b"".join(tracks[: mode - 2])
    paths = [
        inputs.write(
            "a.pgen", b"\x6c\x1b" + struct.pack("<BIIBB", mode, 2, 5, 192, 1) + 2 * record
        ),
        inputs.write("a.pvar", "#CHROM ID POS ALT REF\n1 v 5 G A\n1 w 6 G A\n"),
        inputs.write("a.psam", "#IID\na\nb\nc\nd\ne\n"),
    ]
    expected = [ONE, None, 2 * ONE, 0, None] if mode == 2 else [*dosages[:4], None]
    assert dosages_of(inputs.read("genotypes", *paths)) == [expected, expected]
    assert plink2_dosages(inputs.folder, "--pfile", inputs.folder / "a") == [expected, expected]


def test_the_lists_of_a_pgen(inputs):
    text = vcf("a b", "1 5 u G GT 0/0 0/1", "1 6 v G,T GT 1/2 0/2", "1 7 w G GT 1/1 ./.")
    pgen, pvar, psam = paths = pgen_set(convert(inputs, text, "--make-pgen"))
    header = "##contig=<ID=1,length=248956422>\n" + "##a long header\n" * 80_000
    rows = "#CHROM POS ID REF ALT FILTER\n1 5 u A G q\n1 -6 v A G .\n\n1 | 7 w A G,T PASS\n"
    inputs.write(pvar.name, header + rows)
    inputs.write(psam.name, "# a comment\n#FID IID SEX\nf a 1\nf b NA\n")
    read = inputs.read("genotypes", *paths)
    assert read["variants"] == [["u", "1", 5, "01"], ["w", "1", 7, "2."]]
    assert read["samples"] == [["f", "a"], ["f", "b"]]
    assert dropped(read["summary"]) == {"variants_with_negative_position": 1}
    assert read["summary"]["build"] == "GRCh38"
    assert [warning["code"] for warning in read["warnings"]] == ["filtered_records"]
    inputs.write(pvar.name, text)
    assert calls_of(inputs.read("genotypes", *paths)) == ["01", "21", "2."]
    for rows, message in [
        ("#CHROM POS ID REF ALT\n1 5 u A G\n", "has 2 samples and 3 variants, but"),
        ("#CHROM POS ID REF ALT\n1 5 A G\n", "line 2: found 4 fields"),
        ("#CHROM POS ID REF ALT\n1 5 000 u A G\n", "line 2: found 6 fields"),
        ("#CHROM POS ID REF\n1 5 u A\n", "expected the columns POS, ID, REF and ALT"),
        ("CHROM POS ID REF ALT\n1 5 6 A G\n", "a header without its #"),
        ("##fileformat=VCF\n1 5 u A G\n", "expected a header such as #CHROM"),
    ]:
        inputs.write(pvar.name, rows)
        assert message in inputs.refusal("genotypes", *paths)
    assert "a.pgen comes without its .psam" in inputs.refusal("genotypes", pgen, pvar)


def test_spaces_between_tabs_separate_nothing(inputs):
    text = vcf("a b", "1 5 u G GT 0/0 0/1", "1 6 v G GT 1/1 0/1")
    _, pvar, psam = paths = pgen_set(convert(inputs, text, "--make-pgen"))
    pvar.write_text("#CHROM\tPOS\tID\tREF\tALT\tINFO\n1\t5\tu 1\tA\tG\tx=a b\n1\t6\t\tA\tG\t\n")
    psam.write_text("#IID\tSEX\nline 1\t1\n\t\nline 2\t\n")
    read = inputs.read("genotypes", *paths)
    assert read["variants"] == [["u 1", "1", 5, "01"], [".", "1", 6, "21"]]
    assert read["samples"] == [[None, "line 1"], [None, "line 2"]]
    psam.write_text("#IID\tSEX\na\t1\n\t2\n")
    assert "line 3: a sample's id is empty" in inputs.refusal("genotypes", *paths)


def test_chromosomes_may_share_a_psam_and_differ_in_having_dosages(inputs, locinet):
    paths = []
    for c, call in [(10, "GT:DS 0/1:0.75"), (2, "GT 1/1")]:
        made = pgen_set(
            convert(inputs, vcf("a", f"{c} 5 . G {call}", header=HEADER), "--make-pgen")
        )
        paths += [path.rename(path.with_stem(f"chr{c}")) for path in made[:2]]
    paths.append(made[2].rename(made[2].with_stem("samples")))
    assert dosages_of(inputs.read("genotypes", *paths)) == [[2 * ONE], [0.75 * ONE]]
    assert "PLINK 2" in locinet("inspect", "--genotypes", paths[0], paths[2], paths[4]).stdout


@pytest.mark.parametrize(
    "offset, byte, message",
    [
        (2, 0x11, "extensions to its header, which is not read"),
        (2, 0x20, "a separate .pgi file, which is not read"),
        (2, 0x80, "an unknown storage mode"),
        (11, 0x48, "the compact header of single samples"),
        (19, 0x7F, "truncated or damaged"),  # the first record's place
        (20, 0x05, "damaged at its variant number 1"),  # its type
        (20, 0x02, "damaged at its variant number 1"),
        (20, 0x48, "dosages of several ALT alleles"),
        (21, 0xFF, "truncated or damaged"),  # its length
        (21, 0x01, "goes on after its last variant"),
        (-1, 0x90, "damaged at its variant number 1"),  # a dosage above 2
    ],
)
def test_what_is_not_read_of_a_pgen(inputs, offset, byte, message):
    text = vcf("a b", "1 5 . G GT:DS 0/1:0.95 0/0:0.05", header=HEADER)
    paths = pgen_set(convert(inputs, text, "--make-pgen"))
    content = bytearray(paths[0].read_bytes())
    content[offset] = byte
    paths[0].write_bytes(content)
    assert message in inputs.refusal("genotypes", *paths)


def test_a_cut_or_gzipped_file_is_refused(inputs):
    prefix = convert(inputs, random_cohort(1, 9, 20, with_dosages=True), "--make-pgen", "vzs")
    plink2(prefix, "--pfile", prefix, "vzs", "--export", "bgen-1.3")
    for suffixes in ["pgen", "pvar.zst", "psam"], ["pvar.zst", "pgen", "psam"], ["bgen"]:
        paths = files(prefix, *suffixes)
        whole = paths[0].read_bytes()
        for size in 9, 30, len(whole) // 2, len(whole) - 1:
            paths[0].write_bytes(whole[:size])
            assert "truncated or damaged" in inputs.refusal("genotypes", *paths)
        paths[0].write_bytes(gzip.compress(whole))
        assert "unpack it" in inputs.refusal("genotypes", *paths)
        paths[0].write_bytes(whole)


# BGEN.


@pytest.mark.parametrize("field", ["DS", "HDS"])
@pytest.mark.parametrize("bits", [1, 5, 8, 13, 16])
@pytest.mark.parametrize("version", ["1.2", "1.3"])
def test_bgen_equals_plink2(inputs, version, bits, field):
    text = random_cohort(bits, 150 + bits, 100, with_dosages=True)
    export = ["--export", f"bgen-{version}", f"bits={bits}", "ref-first"]
    path, sample = files(convert(inputs, text, *export, field=field), "bgen", "sample")
    read = inputs.read("genotypes", path, sample)
    expected = plink2_dosages(inputs.folder, "--bgen", path, "ref-first", "--sample", sample)
    assert dosages_of(read) == expected
    assert read["samples"][1] == ["0", "s1"]
    assert (read["variants"][1][:3], read["alleles"][1]) == (["v1", "1", 3_000_010], "G\tA")


def random_data(rng, n_samples, n_alleles):
    """A variant's data, and its dosages in exact arithmetic."""
    bits, is_phased = rng.choice([8, 16, rng.randint(1, 32)]), rng.random() < 0.5
    choices = rng.choice([[2], [2, 2, 130], [0, 1, 2, 129, 130]])
    ploidies, one = rng.choices(choices, k=n_samples), 2**bits - 1
    values, dosages = [], []
    for code in ploidies:
        ploidy, copies = code % 128, 0
        draws = [1] * ploidy if is_phased else [ploidy]
        for size in draws:
            genotypes = itertools.combinations_with_replacement(range(n_alleles), size)
            genotypes = sorted(genotypes, key=lambda genotype: genotype[::-1])
            cuts = sorted(rng.randint(0, one) for _ in genotypes[1:])
            shares = [high - low for low, high in zip([0, *cuts], [*cuts, one])]
            values += [share * (code < 128) for share in shares[:-1]]
            copies += sum(n * (size - each.count(0)) for n, each in zip(shares, genotypes))
        # plink2's rounding goes down from a little past a half.
        steps = Fraction(2 * ONE * copies - (bits > 1) * ploidy, max(ploidy, 1) * one)
        dosages.append(round(steps) if 0 < code < 128 else None)
    return bgen_data(n_alleles, ploidies, values, bits, is_phased), dosages


@pytest.mark.parametrize("seed", range(6))
def test_bgen_of_any_alleles_ploidy_and_bits(inputs, seed):
    rng = random.Random(seed)
    n_samples = rng.choice([1, 5, 70])
    sizes = rng.choices([1, 2, 2, 2, 3, 6], k=80)
    data, dosages = zip(*(random_data(rng, n_samples, size) for size in sizes))
    variants = [(rng.choice(["", ".", "rs1"]), "ACGTNI"[:k], d) for k, d in zip(sizes, data)]
    names = [f"s{i}" for i in range(n_samples)]
    read = inputs.parse("genotypes", bgen(n_samples, variants, names, bool(seed % 2)), "a")
    assert dosages_of(read) == list(dosages)
    assert read["alleles"] == [(",".join("CGTNI"[: k - 1]) or ".") + "\tA" for k in sizes]
    ids = ["rs1" if variant[0] == "rs1" else f"id{i}" for i, variant in enumerate(variants)]
    assert [variant[0] for variant in read["variants"]] == ids


TWO_SAMPLES = [("rs1", "AG", bgen_data(2, [2, 2], [255, 0, 0, 51], 8, False))]


def test_the_samples_of_a_bgen(inputs):
    named = inputs.write("named.bgen", bgen(2, TWO_SAMPLES, ["f_a", "f_b"]))
    bare = inputs.write("bare.bgen", bgen(2, [("rs2", *TWO_SAMPLES[0][1:])]))
    assert inputs.read("genotypes", named)["samples"] == [[None, "f_a"], [None, "f_b"]]
    assert "comes without its .sample" in inputs.refusal("genotypes", bare)
    for content, expected in [
        ("ID_1 ID_2 missing\n0 0 0\nf a 0\nf b 0\n", [["f", "a"], ["f", "b"]]),
        ("ID sex\n0 D\n-1 1\n007 2\n", [[None, "-1"], [None, "007"]]),
    ]:
        both = inputs.read("genotypes", named, bare, inputs.write("all.sample", content))
        assert (both["samples"], calls_of(both)) == (expected, ["02", "02"])
    for content, message in [
        ("ID_1 ID_2\n0 0\nf b\nf a\n", "in another order than named.bgen"),
        ("ID_1 ID_2\n0 0\nf a\n", "has 2 samples, but all.sample lists 1"),
        ("ID_1 ID_2\nf a\nf b\n", "line 2: expected a .sample's two first lines"),
        ("ID_1 ID_2\n0 0\nf a\nf b c\n", "line 4: found 3 fields"),
    ]:
        assert message in inputs.refusal("genotypes", named, inputs.write("all.sample", content))


def changed(content, offset, replacement):
    return content[:offset] + replacement + content[offset + len(replacement) :]


SOUND = bgen(2, TWO_SAMPLES, "ab", is_compressed=True)


@pytest.mark.parametrize(
    "content, message",
    [
        (changed(SOUND, 24, b"\x05"), "BGEN 1.1 or older, which is not read"),
        (changed(SOUND, 24, b"\x0b"), "that BGEN 1.3 does not define"),
        (changed(SOUND, 4, b"\xff\xff\xff\xff"), "its header is damaged"),
        (changed(SOUND, 8, b"\xff\xff\xff\xff"), "truncated or damaged"),
        (changed(SOUND, 12, b"\xff\xff\xff\xff"), "past the limit of 2000000 samples"),
        (changed(SOUND, 62, b"\xff\xff\xff\xff"), "truncated or damaged"),  # an allele's length
        (changed(SOUND, 72, b"\xff\xff\xff\xff"), "truncated or damaged"),  # the data's
        (changed(SOUND, 76, b"\xff\xff\xff\xff"), "damaged at its variant number 1"),
        (changed(SOUND, len(SOUND) - 4, b"sum?"), "damaged at its variant number 1"),
        (SOUND + b"\0", "does not end after the 1 variants"),
        (bgen(1, [("a\tb", "AG", bgen_data(2, [2], [0, 0], 8, False))], "a"), "damaged"),
        (bgen(1, [("v", "AG", bgen_data(2, [2], [9, 250], 8, False))], "a"), "damaged"),
        (bgen(1, [("v", "AG", bgen_data(2, [2], [0], 8, False))], "a"), "damaged"),
        (
            bgen(1, [("v", "AG", bgen_data(2, [3], [0] * 3, 8, False))], "a"),
            "more than two alleles",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_of_a_bgen(inputs, content, message):
    assert message in inputs.refuse("genotypes", content, "a.bgen")


# DS.


def as_bcf(path):
    subprocess.run(["bcftools", "view", "-Ob", "-o", path.with_suffix(".bcf"), path], check=True)
    return path.with_suffix(".bcf")


@pytest.mark.parametrize("seed", range(4))
def test_ds_equals_plink2(inputs, seed):
    text = random_cohort(seed, [1, 8, 65, 300][seed], 100, with_dosages=True)
    expected = plink2_dosages(inputs.folder, "--pfile", convert(inputs, text, "--make-pgen"))
    source = inputs.folder / "source.vcf"
    for path in source, as_bcf(source):
        read = inputs.read("genotypes", path)
        assert dosages_of(read) == expected
        assert read["summary"]["read_from"] == "DS, or else GT"


@pytest.mark.parametrize("mode", ["DS", "DS-force", "DS-only", "HDS"])
@pytest.mark.parametrize("form", ["vcf", "bcf"])
def test_ds_as_plink2_writes_it(inputs, form, mode):
    diploid = ["--chr", 1] if mode == "DS-only" else []
    prefix = convert(inputs, random_cohort(5, 50, 100, True), "--make-pgen", *diploid, field="HDS")
    plink2(prefix, "--pfile", prefix, "--export", form, f"vcf-dosage={mode}")
    read = inputs.read("genotypes", *files(prefix, form))
    assert dosages_of(read) == plink2_dosages(inputs.folder, "--pfile", prefix)
    assert read["summary"]["read_from"] == ("DS" if mode == "DS-only" else "DS, or else GT")


def test_unusual_dosages(inputs):
    text = vcf(
        "a b c d",
        "1 1 . G GT:DS 0/0:0.5 ./.:1.5 1/1:. 0/1",
        "1 2 . G,T GT:DS 1/2:1,0.75 0/2:.,. 0/1:. 2:0,0.25",
        "1 3 . G DS 2.004 . 2.5e-1 -0",
        "1 4 . G GT:HDS:DS 0/.:0,0:.25 .:.:0.5 0/1/1:.:2 0/1:0,1:1.5009765625",
        header=HEADER,
    )
    expected = [
        [0.5, 1.5, 2, 1],
        [1.75, 1, 1, 0.5],
        [2, None, 0.25, 0],
        [0.25, 1, None, 1537 / 1024],
    ]
    path = inputs.write("a.vcf", text)
    for read in inputs.read("genotypes", path), inputs.read("genotypes", as_bcf(path)):
        assert [[x and x / ONE for x in row] for row in dosages_of(read)] == expected
        assert calls_of(read) == ["1121", "2111", "2.00", "01.2"]
        assert read["summary"]["records_with_ds_alone_read_as_diploid"] == 1
        assert read["summary"]["polyploid_calls_read_as_missing"] == 1


@pytest.mark.parametrize("site", ["G 2.1", "G -1", "G inf", "G 1,1", "G,T 1", "G,T 1,1.5"])
def test_an_invalid_ds_is_refused_or_gives_way_to_gt(inputs, site):
    alt, value = site.split()
    path = inputs.write("a.vcf", vcf("a b", f"1 1 . {alt} DS . {value}", header=HEADER))
    for each in path, as_bcf(path):
        assert "expected the DS of sample b to have" in inputs.refusal("genotypes", each)
    path = inputs.write("a.vcf", vcf("a b", f"1 1 . {alt} GT:DS 0:. 0/1:{value}", header=HEADER))
    for each in path, as_bcf(path):
        read = inputs.read("genotypes", each)
        assert dosages_of(read) == [[0, ONE]]
        assert (read["summary"]["read_from"], read["summary"]["has_dosages"]) == ("GT", False)
        assert read["summary"]["haploid_calls_read_as_homozygous"] == 1
        assert [warning["code"] for warning in read["warnings"]] == ["invalid_dosages"]


def test_a_haploid_ds_up_to_2_is_not_doubled(inputs):
    """As in the first phase of the 1000 Genomes Project."""
    records = ["1 1 . G GT:DS 0/0:0.25 1/1:2", "X 1 . G GT:DS 0:0.5 1:1.9"]
    path = inputs.write("a.vcf", vcf("a b", *records, header=HEADER))
    for each in path, as_bcf(path):
        read = inputs.read("genotypes", each)
        assert dosages_of(read) == [[ONE / 4, 2 * ONE], [0, 2 * ONE]]
        assert read["summary"]["records_with_invalid_ds_read_from_gt"] == 1
