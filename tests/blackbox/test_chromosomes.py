"""Where PLINK's codes for chromosomes and positions put a variant."""

import gzip

import pytest
from inputs import dropped


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_negative_position_excludes_a_variant(inputs, pack):
    calls = ["01201", "2.100", "11122", "00021", "22.01"]
    variants = [(f"v{i}", 1, p, calls[i]) for i, p in enumerate([-5, 7, -9, 0, -1])]
    bed, *lists = inputs.plink([f"0 s{i}" for i in range(5)], variants)
    whole = bed.read_bytes()
    bed.write_bytes(pack(whole))
    read = inputs.read("genotypes", bed, *lists)
    assert [(v[0], v[3]) for v in read["variants"]] == [("v1", calls[1]), ("v3", calls[3])]
    assert dropped(read["summary"]) == {"variants_with_negative_position": 3}
    bed.write_bytes(pack(whole[:-2]))
    assert "truncated" in inputs.refusal("genotypes", bed, *lists)
