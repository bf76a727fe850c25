"""A user who notes all that the daemon acknowledges, and then holds the daemon to it."""

import hashlib
import secrets
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPException
from pathlib import Path

from checks import UNHURRIED, running
from daemon import PATIENCE_SECONDS, Answer, Daemon, Json, Part, eventually
from served_cohort import stored_files
from tiny_study import DATASETS, ENDLESS, ENRICH, GENES, RANK, SCAN, SCAN_INPUTS
from tiny_study import TinyStudy, hasten_checkpoint, with_inputs

UNFINISHED = ("importing", "queued", "running")
LONG_SCAN = {**SCAN, "parameters": {**ENDLESS, "permutations": 1500}}  # under a second of CPU
UNWANTED = {**SCAN, "name": "unwanted", "parameters": {"kernel": "poly", "permutations": 5000}}
TOKENS = "/v1/users/admin/tokens"
CONNECTION_LOST = (ConnectionError, HTTPException)


class ServerFault(Exception):
    """The daemon has clearly said that it could not do something. The argument is the status."""


class Stalled(Exception):
    """The user has given up waiting."""


def all_tables(server: Daemon, job: Json) -> dict[str, str]:
    tables = server.get(f"/v1/jobs/{job['id']}/tables").expect(200)["tables"]
    return {table["name"]: server.tsv(job, table["name"]) for table in tables}


def records(server: Daemon, kind: str) -> dict[str, Json]:
    """The datasets or jobs, by their paths."""
    page = server.get(f"/v1/{kind}", limit=1000).expect(200)
    assert page["total"] == len(page[kind])
    return {f"/v1/{kind}/{record['id']}": record for record in page[kind]}


def check_integrity(state: Path) -> None:
    with closing(sqlite3.connect(f"file:{state}/locinet.db?mode=ro", uri=True)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []


class Baseline:
    """A stopped daemon's folder with the study in it, and the results of an undisturbed run."""

    def __init__(self, build: Path, folder: Path, has_long_scan: bool = False) -> None:
        self.folder = folder / "baseline"
        self.study = TinyStudy(folder / "study")
        # By the job's name.
        self.requests = {
            "scan": with_inputs(SCAN, genotypes="vcf"),
            "rank": with_inputs(RANK, variants=self.study.hits),
            "genes": with_inputs(GENES, panel="pgen"),
            "enrich": ENRICH,
            "enrich from genes": with_inputs(ENRICH, gene_scores=None),
            "enrich from genotypes": with_inputs(
                ENRICH, **SCAN_INPUTS | {"genotypes": "bgen"}, gene_scores=None
            ),
            "rank from genes": with_inputs(RANK, variants=None, eqtl=None, query_genes="gene_list"),
            **({"long": LONG_SCAN} if has_long_scan else {}),
        }
        self.tables = {}
        with running(Daemon(build, self.folder, config=UNHURRIED)) as server:
            self.study.upload(server)
            self.study.upload(server, "vcf", "pgen", "bgen", "sumstats", "gene_scores", "gene_list")
            for name, request in self.requests.items():
                if name == "enrich from genes":
                    (earlier,) = server.get("/v1/jobs", name="genes").json["jobs"]
                    request = with_inputs(request, genes_job=earlier["id"])
                job = server.post("/v1/jobs", {**request, "name": name}).expect(201)
                self.tables[name] = all_tables(server, server.wait(job))
            self.paths = {*records(server, "datasets"), *records(server, "jobs")}
        (server.state / "reserve").unlink()

    def copy_to(self, folder: Path) -> Path:
        """Gives `folder`, for a Daemon."""
        shutil.copytree(self.folder / "state", folder / "state", dirs_exist_ok=True)
        return folder


class Ledger:
    """For several threads at once. `faults` are the statuses with which work may fail."""

    def __init__(self, baseline: Baseline, faults: tuple[int, ...] = ()) -> None:
        self.baseline = baseline
        self.faults = faults
        self.is_hopeless: Callable[[], bool] = lambda: False
        # Paths. One whose deletion was asked for but not answered is in neither of the first two.
        self.created = set(baseline.paths)
        self.deleted: set[str] = set()
        self.cancelled: set[str] = set()
        self.tokens: dict[str, int] = {}  # and the status that each must get
        self.n_acknowledged = 0
        self.n_compared = 0

    def accept(self, answer: Answer, status: int) -> Json:
        if answer.status in self.faults:
            assert answer.problem(answer.status)
            raise ServerFault(answer.status)
        value = answer.expect(status)
        self.n_acknowledged += status != 200
        return value

    def create(self, answer: Answer) -> str:
        self.accept(answer, 201)
        self.created.add(answer.headers["Location"])
        return answer.headers["Location"]

    def upload(self, server: Daemon, name: str) -> str:
        parts: list[Part] = [("name", secrets.token_hex(8)), ("kind", DATASETS[name][0])]
        parts += [("file", (p.name, p.read_bytes())) for p in self.baseline.study.files(name)]
        return self.create(server.post_form(parts))

    def submit(self, server: Daemon, name: str, **inputs: str) -> str:
        ids = {key: path.rpartition("/")[2] for key, path in inputs.items()}
        request = with_inputs(self.baseline.requests[name], **ids)
        return self.create(server.post("/v1/jobs", {**request, "name": name}))

    def start_long_scan(self, server: Daemon) -> str:
        """Returns once it has a checkpoint."""
        while True:
            path = self.submit(server, "long")
            if hasten_checkpoint(server, server.get(path).expect(200)):
                return path

    def await_end(self, server: Daemon, path: str) -> None:
        while (record := self.accept(server.get(path, wait=0.05), 200))["status"] in UNFINISHED:
            if self.is_hopeless():
                raise Stalled
        if self.check_ending(record):
            raise ServerFault(record["error"]["status"])

    def check_ending(self, record: Json) -> bool:
        """Whether it has failed, as it may only with a clear error."""
        if error := record["error"]:
            assert error["status"] in self.faults and error["detail"], record
        return bool(error)

    def delete(self, server: Daemon, path: str) -> None:
        self.created.discard(path)
        self.accept(server.delete(path), 204)
        self.deleted.add(path)

    def issue_token(self, server: Daemon) -> Json:
        token = self.accept(server.post(TOKENS, {}), 201)
        self.tokens[token["token"]] = 200
        return token

    def revoke(self, server: Daemon, token: Json) -> None:
        del self.tokens[token["token"]]
        self.accept(server.delete(f"{TOKENS}/{token['id']}"), 204)
        self.tokens[token["token"]] = 401

    def run(self, server: Daemon, name: str, **inputs: str) -> str:
        path = self.submit(server, name, **inputs)
        self.await_end(server, path)
        return path

    def run_on_upload(self, server: Daemon, name: str, **datasets: str) -> list[str]:
        """Gives the paths of the job and the datasets."""
        uploaded = {field: self.upload(server, dataset) for field, dataset in datasets.items()}
        for path in uploaded.values():
            self.await_end(server, path)
        return [self.run(server, name, **uploaded), *uploaded.values()]

    def work_with_genes(self, server: Daemon) -> None:
        unwanted = self.run_on_upload(server, "genes", sumstats="sumstats", panel="pgen")
        self.run(server, "enrich from genes", genes_job=unwanted[0])
        unwanted += self.run_on_upload(server, "enrich", gene_scores="gene_scores")
        unwanted += self.run_on_upload(server, "rank from genes", query_genes="gene_list")
        unwanted += self.run_on_upload(server, "enrich from genotypes", genotypes="bgen")[1:]
        for path in unwanted:
            self.delete(server, path)

    def session(self, server: Daemon) -> None:
        """Uploads, runs jobs, cancels, deletes and revokes: all that makes the daemon write."""
        token = self.issue_token(server)
        genotypes = self.upload(server, "vcf")
        if self.faults:  # else the job may as well wait for its import
            self.await_end(server, genotypes)
        self.run(server, "scan", genotypes=genotypes)
        self.work_with_genes(server)
        ranking, eqtl = self.run_on_upload(server, "rank", eqtl="eqtl")
        unwanted = self.create(server.post("/v1/jobs", UNWANTED))
        if (answer := server.post(f"{unwanted}/cancel")).status != 409:
            self.accept(answer, 200)
            self.cancelled.add(unwanted)
        self.delete(server, ranking)
        self.delete(server, eqtl)
        self.revoke(server, token)

    def audit(self, server: Daemon) -> None:
        """Lets all work end, acknowledged or not, and checks all that the daemon has."""
        datasets, jobs = records(server, "datasets"), records(server, "jobs")
        assert self.created <= {*datasets, *jobs}, "something that was acknowledged is lost"
        assert not self.deleted & {*datasets, *jobs}, "something that was deleted is back"
        for token, status in self.tokens.items():
            server.request("GET", "/v1/me", None, {"Authorization": f"Bearer {token}"}).expect(
                status
            )
        for path, job in jobs.items():
            assert path not in self.cancelled or job["status"] == "cancelled", job
            if job["name"] == UNWANTED["name"] and not job["finished_at"]:
                server.post(f"{path}/cancel")
        files = [file for path in jobs for file in self.audit_job(server, path)]
        files += [file for path in datasets for file in self.audit_dataset(server, path)]
        eventually(lambda: set(stored_files(server)) <= set(files))
        check_integrity(server.state)

    def audit_dataset(self, server: Daemon, path: str) -> list[str]:
        """This and audit_job() give what the state folder may hold for the record."""
        dataset = server.get(path, wait=PATIENCE_SECONDS).expect(200)
        if self.check_ending(dataset):
            return []
        assert dataset["status"] == "ready", dataset
        folder = server.state / "datasets" / dataset["id"]
        for number, file in enumerate(dataset["files"]):
            assert hashlib.sha256((folder / str(number)).read_bytes()).hexdigest() == file["sha256"]
        eventually(lambda: not list(folder.glob("*.index.*")))  # drafts
        return [f"datasets/{dataset['id']}"]

    def audit_job(self, server: Daemon, path: str) -> list[str]:
        job = server.get(path, wait=PATIENCE_SECONDS).expect(200)
        if self.check_ending(job) or job["status"] == "cancelled":
            return [f"inline/{job['id']}"]
        if job["name"] != UNWANTED["name"]:
            assert all_tables(server, job) == self.baseline.tables[job["name"]], job
            self.n_compared += 1
        return [f"inline/{job['id']}", f"results/{job['id']}"]

    def clear(self, server: Daemon) -> None:
        """Deletes all but the baseline, so that the next audit is as quick as the last."""
        self.tokens.clear()
        for path in [*records(server, "jobs"), *records(server, "datasets")]:
            if path not in self.baseline.paths:
                self.delete(server, path)
