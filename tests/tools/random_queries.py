"""Queries with no signal in them, for checking that a ranking's p-values are calibrated.

They are drawn from all of a list, linked or not, and clumps are measured in base pairs. The
product's null does neither, and shares no code with this.
"""

import bisect
import heapq
import random
from collections.abc import Iterable, Mapping

CLUMP_SPAN = 100_000
LARGEST_CLUMP = 8


class Queries:
    """`variants` are spelled as in chr1_1500."""

    def __init__(self, variants: Iterable[str], seed: int) -> None:
        parts = (variant.rsplit("_", 1) for variant in variants)
        self.places = sorted({(chromosome, int(position)) for chromosome, position in parts})
        self.random = random.Random(seed)

    def independent(self, size: int) -> list[str]:
        return spelled(self.random.sample(self.places, size))

    def clumped(self, size: int) -> list[str]:
        """Each clump is a random variant and up to seven others within 100 kb of it."""
        chosen: set[tuple[str, int]] = set()
        while len(chosen) < size:
            chromosome, position = lead = self.random.choice(self.places)
            first = bisect.bisect_left(self.places, (chromosome, position - CLUMP_SPAN))
            end = bisect.bisect_right(self.places, (chromosome, position + CLUMP_SPAN))
            others = [place for place in self.places[first:end] if place != lead]
            n_others = min(self.random.randrange(LARGEST_CLUMP), len(others))
            chosen.update([lead, *self.random.sample(others, n_others)])
        return spelled(sorted(chosen))


def toward_hubs(degrees: Mapping[str, int], size: int, rng: random.Random) -> list[str]:
    """Distinct genes, each drawn in proportion to its number of edges."""
    return heapq.nsmallest(size, sorted(degrees), key=lambda gene: rng.expovariate(degrees[gene]))


def spelled(places: Iterable[tuple[str, int]]) -> list[str]:
    return [f"{chromosome}_{position}" for chromosome, position in places]
