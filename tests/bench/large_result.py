#!/usr/bin/python3
"""Time pages, sorts, searches, plots and downloads of a scan with 400,000 rows.

The scan has 20,000 genes and 20 traits. Each figure is the daemon's CPU time for one request.
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import common
from daemon import Daemon, Json
from make_cohort import Shape, make_cohort
from served_cohort import INPUTS, upload_cohort

SHAPE = Shape(samples=60, genes=20_000, variants_per_gene=2, edges=30_000)
TRAITS = 20
DEEP = 350_000

Request = tuple[str, dict[str, object]]


def cpu_ms(server: Daemon) -> float:
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return 1000 * (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def large_scan(server: Daemon, folder: Path) -> Json:
    """The one that the daemon has, or else a new one."""
    for job in server.get("/v1/jobs", status="succeeded").json["jobs"]:
        return job
    make_cohort(SHAPE, folder, traits=TRAITS)
    upload_cohort(server, folder)
    return server.run("scan", INPUTS, permutations=1)


def requests(columns: list[str]) -> Iterator[Request]:
    yield "results", {}
    yield "results", {"offset": DEEP}
    for column in columns:
        yield "results", {"sort": f"-{column}", "offset": DEEP}
    yield "results", {"sort": "chrom,start,-lrt", "offset": DEEP}
    yield "results", {"search": "g1234"}
    yield "results", {"search": "g", "sort": "gene", "offset": DEEP}
    yield "results", {"max_p": 0.5, "distinct": "true", "sort": "-h2"}
    yield "results", {"trait": "trait7", "sort": "lrt", "search": "1"}
    for plot in "manhattan.svg qq.svg null.svg network.svg network.graphml".split():
        yield f"plots/{plot}", {"trait": "trait7"}
    yield "results", {"format": "tsv"}
    yield "results", {"format": "csv", "sort": "-lrt"}


def report(server: Daemon, job: Json, repeats: int) -> None:
    path = f"/v1/jobs/{job['id']}"
    table = server.get(f"{path}/tables").json["tables"][0]
    megabytes = (server.state / "results" / job["id"]).stat().st_size / 1e6
    print(f"{table['n_rows']:,} rows, stored in {megabytes:.0f} MB")
    for route, query in requests([column["name"] for column in table["columns"]]):
        times = 1 if "format" in query else repeats
        before = cpu_ms(server)
        for _ in range(times):
            answer = server.request("GET", f"{path}/{route}", None, None, **query)
            assert answer.status == 200, answer.body
        spent = (cpu_ms(server) - before) / times
        words = " ".join(f"{name}={value}" for name, value in query.items())
        print(f"{spent:7.0f} ms {len(answer.body) / 1000:8.0f} kB  {route} {words}", flush=True)


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the scan for the next run")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        server = Daemon(arguments.build, arguments.keep or Path(scratch))
        try:
            report(server, large_scan(server, Path(scratch) / "cohort"), arguments.repeats)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
