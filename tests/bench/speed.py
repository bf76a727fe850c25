"""Times locinet beside its baselines, on fresh seeds, and prints the tables behind docs/speed.md.

Figures go to standard error as they come, and the tables to standard output at the end. A missed
target is marked. The exit status is 1 if a result is wrong. Run nothing else meanwhile.
"""

import re
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

import common
import estimate_speed
import genes_speed
import import_speed
import kinship_speed
import rank_speed
import scaling_speed
import scan_speed
import wait_speed
from timing import Bench, Skipped, has_vnni

USUAL_ROWS: dict[str, Callable[[Bench], None]] = {
    **genes_speed.ROWS,
    **kinship_speed.ROWS,
    **{name: partial(scan_speed.compare, name) for name in scan_speed.WORKLOADS},
    "ranking": rank_speed.ranking,
    "skat": scan_speed.skat,
    "tiles": scan_speed.tiles,
    "workers": scaling_speed.workers,
    "http": scaling_speed.http,
    "tenfold": scaling_speed.tenfold,
    "memory": scaling_speed.memory,
    "links": rank_speed.links,
    "warm": rank_speed.warm,
    "waits": wait_speed.waits,
    "imports": import_speed.imports,
    "dosages": import_speed.dosages,
}
ROWS = {
    **USUAL_ROWS,
    **kinship_speed.NAMED_ROWS,
    "imputed": wait_speed.imputed,
    "gtex": rank_speed.gtex,
    "estimates": estimate_speed.estimates,
}


def describe_rows() -> str:
    lines = [f"  {', '.join(scan_speed.WORKLOADS)}: a scan beside its baseline"]
    for name, row in ROWS.items():
        if name not in scan_speed.WORKLOADS:
            lines.append(f"  {name}: {row.__doc__}" + ("" if name in USUAL_ROWS else "; if named"))
    return "rows:\n" + "\n".join(lines)


def describe_run(bench: Bench) -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    vnni = "with" if has_vnni() else "without"
    shrunk = "" if bench.scale == 1 else f", at a scale of {bench.scale}, where no target applies"
    return f"{names[0] if names else 'A processor'} {vnni} AVX-512 VNNI, seed {bench.seed}{shrunk}"


def print_report(bench: Bench) -> None:
    print(describe_run(bench))
    for title, rows in bench.tables.items():
        print(f"\n### {title}\n\n| {' | '.join(rows[0])} |\n{'|---' * len(rows[0])}|")
        for row in rows:
            print(f"| {' | '.join(row.values())} |")
    print()
    for word, lines in ("missed", bench.missed), ("WRONG", bench.wrong):
        for line in lines:
            print(f"{word}: {line}")
    print(f"{len(bench.missed)} targets missed, {len(bench.wrong)} results wrong")


def run_row(bench: Bench, name: str) -> None:
    """A row that fails does not cost the figures of the others."""
    try:
        ROWS[name](bench)
    except Skipped as reason:
        print(f"{name} is skipped: {reason}", flush=True)
    except (Exception, SystemExit):
        traceback.print_exc()
        bench.check(False, f"{name}: it failed")


def main() -> int:
    parser = common.argument_parser(__doc__)
    parser.epilog = describe_rows()
    parser.add_argument("rows", nargs="*", metavar="ROW")
    parser.add_argument("--seed", type=int, default=time.time_ns() % 10**6, help="default: fresh")
    parser.add_argument("--scale", type=float, default=1, help="below 1, shrinks the inputs")
    parser.add_argument("--in-turn", action="store_true", help="never time two processes at once")
    parser.add_argument("--studies", type=Path, help="a folder that keeps whole-study's inputs")
    given = parser.parse_args()
    if unknown := set(given.rows) - set(ROWS):
        parser.error(f"there is no row {', '.join(sorted(unknown))}; see --help")
    with tempfile.TemporaryDirectory() as folder:
        places = (
            given.build.resolve(),
            given.yeast,
            given.human,
            given.gwas,
            given.studies,
            Path(folder),
        )
        bench = Bench(*places, given.seed, given.scale, given.in_turn)
        print(describe_run(bench), file=sys.stderr)
        began = time.monotonic()
        for name in given.rows or USUAL_ROWS:
            print(f"{name}, at minute {(time.monotonic() - began) / 60:.1f}", file=sys.stderr)
            run_row(bench, name)
        print_report(bench)
    return 1 if bench.wrong else 0


if __name__ == "__main__":
    sys.exit(main())
