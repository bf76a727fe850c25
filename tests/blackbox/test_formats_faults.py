"""Ordinary inputs that have broken similar tools, taken through a whole scan where they can be."""

import gzip
import json
import random

import pytest
from inputs import bgzip_blocks, calls_of, dropped, vcf

N = 40


def approx(statistics):
    return pytest.approx(statistics, abs=1e-3)


class Study:
    """Three genes of three variants each. Change its members, and scan."""

    def __init__(self, inputs, locinet):
        rng = random.Random(1)
        self.inputs, self.locinet = inputs, locinet
        self.ids = [f"s{i}" for i in range(N)]
        self.samples = None
        self.variants = [
            [f"rs{i}", str(1 + i // 3), 100 + i, "".join(rng.choices("012", k=N))] for i in range(9)
        ]
        # The first gene has an effect.
        self.y = [round(int(call) + rng.gauss(0, 1), 4) for call in self.variants[0][3]]
        self.noise = [round(rng.gauss(0, 1), 4) for _ in range(N)]
        self.files = {"genes": "A 1 100 200\nB 2 100 200\nC 3 100 200\n"}

    def table(self, **columns) -> str:
        rows = [["IID", *columns], *zip(self.ids, *columns.values())]
        return "".join(" ".join(map(str, row)) + "\n" for row in rows)

    def run(self, flags, status):
        samples = self.samples or [f"0 {id_}" for id_ in self.ids]
        paths = {"genotypes": self.inputs.plink(samples, self.variants)[0]}
        for name, text in {"phenotypes": self.table(y=self.y), **self.files}.items():
            paths[name] = self.inputs.write(f"{name}.txt", text)
        words = [word for name, path in paths.items() for word in (f"--{name}", path)]
        common = "--permutations 0 --pcs 0 --format json".split()
        return self.locinet("scan", *words, *common, *flags, status=status)

    def scan(self, *flags) -> dict:
        result = json.loads(self.run(flags, 0).stdout)
        self.rows = {row["gene"]: row for row in result["rows"]}
        self.account = json.dumps([result["summary"], result["warnings"]])
        return result

    def statistics(self, *flags) -> list:
        """Each row's statistic, in an order that no name decides."""
        return sorted(row["lrt"] for row in self.scan(*flags)["rows"])

    def refusal(self, *flags) -> str:
        return self.run(flags, 2).stderr


@pytest.fixture
def study(inputs, locinet):
    return Study(inputs, locinet)


@pytest.fixture
def clean(inputs, locinet):
    """The statistics of the study as it starts."""
    statistics = Study(inputs, locinet).statistics()
    assert len(statistics) == 3 and statistics[-1] > 5
    return statistics


# Chromosomes.


@pytest.mark.parametrize("names", [["chr1H", "chr2H", "scaffold_9"], ["1", "X", "Y"]])
def test_named_chromosomes(study, clean, names):
    for variant in study.variants:
        variant[1] = names[int(variant[1]) - 1]
    study.files["genes"] = "".join(f"{g} {name} 100 200\n" for g, name in zip("ABC", names))
    assert study.statistics() == approx(clean)
    assert [study.rows[gene]["chrom"] for gene in "ABC"] == names


def test_chromosome_zero_is_unplaced(study, clean):
    study.variants.append(["rs99", "0", 150, study.variants[0][3]])
    study.files["genes"] += "D 0 100 200\n"
    assert study.statistics() == approx(clean)
    assert '"unplaced_variants": 1' in study.account


def test_genes_on_contigs_without_genotypes_are_counted(study, clean):
    study.files["genes"] += "ELSEWHERE chrUn_KI270742v1 100 200\n"
    assert study.statistics() == approx(clean)
    assert "ELSEWHERE" in study.account


# Samples.


def test_no_shared_id_shows_both_sides(study):
    study.samples = [f"0 f_{id_}" for id_ in study.ids]
    message = study.refusal()
    assert "no sample id is shared" in message and "'f_s0'" in message and "'s0'" in message


def test_ids_with_leading_zeros_stay_apart(study, clean):
    study.ids = ["0" * (i % 2) + str(i // 2) for i in range(N)]
    assert study.statistics() == approx(clean)


def test_row_numbers_do_not_meet_samples_that_are_numbered(study, clean):
    study.ids = [str(N - i) for i in range(N)]
    rows = "".join(f'"{i + 1}",{id_},{y}\n' for i, (id_, y) in enumerate(zip(study.ids, study.y)))
    study.files["phenotypes"] = '"","accession","y"\n' + rows
    assert "name the right one IID" in study.refusal()
    study.files["phenotypes"] = '"","IID","y"\n' + rows
    assert study.statistics() == approx(clean)


def test_a_fam_without_a_trait(inputs):
    bed, bim, fam = inputs.plink(["0 a"], [("v", "1", 5, "1")])
    for line in ["0 a 0 0 0 -9", "0 a 0 0 0", "0 a 0 0 0 NA"]:
        fam.write_text(line)
        assert inputs.read("genotypes", bed, bim, fam)["samples"] == [["0", "a"]]


# Variants.


def test_variants_that_are_constant_or_missing_in_the_samples_with_the_trait(study):
    study.y[0] = "NA"
    expected = study.statistics()
    study.variants += [
        ["same", "1", 150, "2" + "0" * (N - 1)],
        ["none", "1", 151, "1" + "." * (N - 1)],
    ]
    assert study.statistics() == approx(expected)
    assert study.rows["A"]["n_variants"] == 3
    assert '"same"' in study.account and '"none"' in study.account


@pytest.mark.parametrize("id_", [".", "rs1"])
def test_repeated_variant_ids(study, clean, id_):
    for variant in study.variants:
        variant[0] = id_
    assert study.statistics() == approx(clean)


def test_allele_numbers_of_two_digits(inputs):
    alts = ",".join("G" + "T" * i for i in range(11))
    text = vcf("a b c", f"1 5 . {alts} GT 10|0 0|11 10|2")
    assert calls_of(inputs.parse("genotypes", text)) == ["112"]


def test_x_without_sexes(inputs):
    genotypes = inputs.parse("genotypes", vcf("a b c", "chrX 5 . G GT 1 0/1 0"))
    assert calls_of(genotypes) == ["210"]
    assert genotypes["summary"]["haploid_calls_read_as_homozygous"] == 2


def test_builds_that_differ(study):
    study.files[
        "genes"
    ] = "#!genome-build GRCh38.p14\n1 | x | gene | 100 | 200 | . | + | . | ID=A\n"
    message = study.refusal("--build", "genotypes=hg19")
    assert "hg19" in message and "GRCh38" in message


# Traits and covariates.


def test_a_redundant_covariate_is_named(study):
    study.files["covariates"] = study.table(age=study.noise)
    expected = study.statistics()
    study.files["covariates"] = study.table(age=study.noise, months=[12 * x for x in study.noise])
    result = study.scan()
    assert study.statistics() == approx(expected)
    assert "months" in json.dumps([result["summary"]["traits"], result["warnings"]])


def test_a_covariate_of_four_words(study):
    sites = ["north", "south", "east", "west"] * (N // 4)
    dummies = {site: [int(s == site) for s in sites] for site in sites[1:4]}
    study.files["covariates"] = study.table(**dummies)
    expected = study.statistics()
    study.files["covariates"] = study.table(site=sites)
    assert study.statistics() == approx(expected)
    assert "reference" in study.account


def test_crlf_leaves_the_last_name_whole(study, clean):
    study.files["phenotypes"] = study.table(x=study.noise, y=study.y).replace("\n", "\r\n")
    assert study.statistics("--traits", "y") == approx(clean)


def test_a_score_of_0_1_and_2_is_not_guessed_at(study):
    scores = [min(2, max(0, round(y))) for y in study.y]
    study.y = [score + 10 for score in scores]
    as_numbers = study.statistics()
    study.y = [score + 10 if score else "NA" for score in scores]
    as_cases = study.statistics()
    study.y = scores
    assert "trait_coding" in study.refusal().replace("-", "_")
    assert study.statistics("--trait-coding", "numeric") == approx(as_numbers)
    assert study.statistics("--trait-coding", "plink") == approx(as_cases)


def test_each_trait_lacks_other_samples(study):
    traits = {"first": ["NA"] * 5 + study.y[5:], "second": study.y[:-7] + ["NA"] * 7}
    alone = []
    for values in traits.values():
        study.y = values
        alone += study.statistics()
    study.files["phenotypes"] = study.table(**traits)
    assert study.statistics() == approx(sorted(alone))


def test_a_bad_covariate_value_drops_no_sample_in_silence(study):
    study.files["covariates"] = study.table(PC1=study.noise[:-1] + ["1.5D-03"])
    assert f"covariates.txt, line {N + 1}: column PC1 holds '1.5D-03'" in study.refusal()
    study.files["covariates"] = study.table(PC1=study.noise[:-1] + ["NA"])
    study.scan()
    assert f'"s{N - 1}' in study.account


# Gene names.


def test_an_id_in_the_last_column(study, clean):
    rows = "".join(f"{'ABC'[i // 3]} | rs{i} \r\n" for i in range(9))
    study.files = {"variant-genes": "gene | rsid\r\n" + rows}
    assert study.statistics() == approx(clean)
    study.files = {"variant-genes": "gene | rsid\nA | rs77\n"}
    assert "variant" in study.refusal()


def test_retired_proteins_are_counted(study):
    study.files["network"] = "9606.P1 9606.P2 900\n9606.P2 9606.OLD1 900\n9606.P1 9606.OLD2 900\n"
    assert "give aliases" in study.refusal()
    study.files["aliases"] = "#string_protein_id | preferred_name\n9606.P1 | A\n9606.P2 | B\n"
    network = study.scan()["summary"]["inputs"]["network"]
    assert set(study.rows) == {"A", "B"}
    assert dropped(network) == {"unknown_gene_names": 2, "edges_of_unmatched_genes": 2}
    assert "2 of the 4 gene names" in study.account


@pytest.mark.parametrize(
    "genes, network, expected",
    [
        (["ENSG01.12", "ENSG02", "ENSG011"], "ENSG01 ENSG02.3", {"ENSG01.12", "ENSG02"}),
        (["ENSG01.5_2", "ENSG02", "ENSG011"], "ENSG01.4 ENSG02.3_11", {"ENSG01.5_2", "ENSG02"}),
        (
            ["SPAC1.02", "SPAC1.03", "SPAC1"],
            "SPAC1.02 SPAC1.03\nSPAC1.02 SPAC1.04",
            {"SPAC1.02", "SPAC1.03"},
        ),
    ],
)
def test_only_ensembl_ids_have_versions(study, genes, network, expected):
    study.files["genes"] = "".join(f"{gene} {i + 1} 100 200\n" for i, gene in enumerate(genes))
    study.files["network"] = network
    study.scan()
    assert set(study.rows) == expected


@pytest.mark.parametrize(
    "y_copy, note",
    [("G1_PAR_Y", "y_copies_of_x_genes"), ("G1", "second_places"), ("G9", "matched_to_x")],
)
def test_the_copy_on_x_stands_for_a_gene_of_both_x_and_y(study, y_copy, note):
    for variant in study.variants[:6]:
        variant[1] = "XY"[int(variant[1]) - 1]
    rows = f"{y_copy} SHOX Y 50 900\nG1 SHOX X 100 200\nG3 C 3 100 200\n"
    study.files = {"genes": "gene symbol chr start end\n" + rows, "network": "SHOX C\n"}
    study.scan()
    assert [study.rows["G1"][key] for key in ["chrom", "start", "end"]] == ["X", 100, 200]
    assert note in study.account


def chain(names):
    return "".join(f"{a} {b}\n" for a, b in zip(names, names[1:]))


def test_a_network_must_meet_more_than_a_few_genes(study):
    strangers = [f"P{i}" for i in range(100)]
    study.files["network"] = chain(["A", "B", *strangers])
    study.scan()
    assert set(study.rows) == {"A", "B"}  # a few candidate genes
    study.files["genes"] += "".join(f"G{i} 1 {i + 3}00 {i + 3}50\n" for i in range(97))
    refusal = study.refusal()
    assert "2 of the 102 gene names in network.txt match one of the 100 genes" in refusal
    assert "'P0'" in refusal
    study.files["network"] = "A B\n"
    study.scan()
    assert set(study.rows) == {"A", "B"}  # a small network


@pytest.mark.parametrize("annotation", [None, "{}", "ID001{}"])
def test_regenies_annotation_meets_symbols_and_ids(study, annotation):
    study.files = {"network": "A B\nB C\n"}
    links = [(f"rs{i}", "ABC"[i // 3]) for i in range(9)]
    study.files["variant-genes"] = "".join(f"{variant} {gene}\n" for variant, gene in links)
    expected = study.statistics()
    study.files["variant-genes"] = "".join(f"{v} | {g}(ID001{g}) M{v}\n" for v, g in links)
    if annotation:
        names = [annotation.format(gene) for gene in "ABC"]
        study.files["genes"] = "".join(f"{name} 9 100 200\n" for name in names)
        study.files["network"] = chain(names)
    assert study.statistics() == approx(expected) and len(expected) == 3


def test_gene_cells_that_meet_no_gene_are_shown(study):
    study.files["variant-genes"] = "rs1 A:12\n"
    assert "names such as 'A:12', the other such as 'A'" in study.refusal()


def test_symbols_turned_into_dates(study):
    study.files["genes"] = "SEPT2 1 100 200\nB 2 100 200\nC 3 100 200\n"
    study.files["network"] = "2-Sep,B\nB,C\n2024-03-01,C\n"
    result = study.scan()
    assert set(study.rows) == {"B", "C"}
    lost = result["summary"]["inputs"]["network"]["dropped"]["gene_names_turned_into_dates"]
    assert lost["examples"] == ["2-Sep", "2024-03-01"]
    assert "gene_names_are_dates" in [warning["code"] for warning in result["warnings"]]


# Compression.


@pytest.mark.parametrize(
    "kind, key, head, line",
    [
        ("genes", "genes", "", "1\tx\tgene\t1\t9\t.\t+\t.\tID=g{}\n"),
        ("genes", "genes", "", "g{}\t1\t5\t9\n"),
        ("table", "samples", "IID y\n", "s{} 1\n"),
        ("network", "edges", "", "a g{}\n"),
        ("aliases", "aliases", "", "a g{}\n"),
        ("variant_genes", "links", "", "rs{} a\n"),
        ("genotypes", "variants", vcf("a"), "1\t5\tv{}\tA\tG\t.\t.\t.\tGT\t0/1\n"),
    ],
)
def test_every_gzip_member_is_read_and_a_cut_stream_refused(inputs, kind, key, head, line):
    pieces = [(head if i == 0 else "") + line.format(i) for i in range(50)]
    blocks = [bgzip_blocks(piece.encode())[0] for piece in pieces] + bgzip_blocks(b"")
    members = b"".join(gzip.compress(piece.encode()) for piece in pieces)
    for whole in [b"".join(blocks), members]:
        assert len(inputs.parse(kind, whole, "a.gz")[key]) == 50
    for cut in [b"".join(blocks[:30]), b"".join(blocks)[:-40], members[:-12]]:
        assert "truncated" in inputs.refuse(kind, cut, "a.gz")


def with_full_header(member, extra_size):
    """Gives a gzip member an extra field, a name and a comment."""
    extra = extra_size.to_bytes(2, "little") + b"x" * extra_size
    return member[:3] + b"\x1c" + member[4:10] + extra + b"name\0comment\0" + member[10:]


def test_a_gzip_header_may_span_two_reads(inputs):
    first, second = (gzip.compress(f"a g{i}\n".encode()) for i in range(2))
    for overhang in range(-60, 20, 3):
        padded = with_full_header(first, min(2**16 - 1, 2**16 - len(first) - 15 + overhang))
        assert (
            len(inputs.parse("network", padded + with_full_header(second, 9), "a.gz")["edges"]) == 2
        )


def test_damage_to_gzip_is_found_wherever_it_lies(inputs):
    rng = random.Random(1)
    whole = gzip.compress("".join(f"a g{rng.random()}\n" for _ in range(20000)).encode())
    places = [2, 300, 2**16, len(whole) - 9, len(whole) - 8, len(whole) - 1]
    damaged = [whole[:at] for at in places[1:]] + [whole + b"junk", whole + bytes(512)]
    damaged += [
        whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places[:1] + places[3:]
    ]
    for content in damaged:
        assert "truncated or damaged" in inputs.refuse("network", content, "a.gz")
