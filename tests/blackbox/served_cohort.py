"""A small made-up cohort, as the daemon's tests upload and scan it."""

from pathlib import Path

from daemon import Daemon, Json, eventually

FILES = {
    "genotypes": ("genotypes", ["cohort.bed", "cohort.bim", "cohort.fam"]),
    "phenotypes": ("table", ["traits.tsv"]),
    "genes": ("genes", ["genes.tsv"]),
    "network": ("network", ["network.tsv"]),
}
INPUTS = {name: name for name in FILES}
# The parameters of a scan that no test outlasts.
ENDLESS = {"kernel": "poly", "permutations": 5000, "null_model": "self_contained"}


def upload_cohort(server: Daemon, folder: Path, status: str | None = "ready") -> dict[str, Json]:
    """Each dataset has the name of the input that it is for."""
    return {
        name: server.upload(name, kind, *(folder / file for file in files), status=status)
        for name, (kind, files) in FILES.items()
    }


def under_way(server: Daemon, job: Json) -> Json:
    """The job, once it has made some progress."""

    def progressed() -> Json:
        now = server.get(f"/v1/jobs/{job['id']}").expect(200)
        assert now["status"] in ("queued", "running"), now
        return now if now["progress"] > 0 else None

    return eventually(progressed)


def stored_files(server: Daemon) -> list[str]:
    """All that the state folder holds beside the database and the token."""
    return sorted(str(path.relative_to(server.state)) for path in server.state.glob("*/*"))
