"""Walks the route table, as the OpenAPI document gives it, with every kind of wrong token.

A GET under a dataset's or job's id, and one without any placeholder, is walked with no word here.
Any other route fails these tests until it has a case.
"""

import base64
import json
import random
import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from daemon import PATIENCE_SECONDS, Daemon, Json
from make_cohort import unpack
from make_imputed import write_bgen, write_pgen
from people import add_user, patch, share, with_token
from served_cohort import FILES, INPUTS, upload_cohort
from tiny_study import DATASETS, read_rows

PUBLIC = {"getHealth", "getServiceInfo", "getOpenApi", "getPage", "getPageFile", "getAnalysisPage"}
FOR_ADMINISTRATORS = ("/v1/users", "/v1/groups", "/v1/audit", "/metrics")
EVERYONE = {"sharing": "everyone"}
# The body of each route that may change something.
CHANGES = {
    "createDataset": {"name": "new", "kind": "genes", "paths": ["/genes.tsv"]},
    "shareDataset": EVERYONE,
    "deleteDataset": None,
    "createJob": {"type": "scan", "inputs": {name: f"ana/{name}" for name in INPUTS}},
    "shareJob": EVERYONE,
    "cancelJob": None,
    "deleteJob": None,
    "loadExample": None,
    "publishReference": {"name": "planted", "species": "S", "build": "B", "inputs": {}},
    "withdrawReference": None,
    "createUser": {"name": "intruder", "admin": True},
    "changeUser": {"disabled": True},
    "deleteUser": None,
    "createToken": {},
    "revokeToken": None,
    "revokeTokens": None,
}
NO_SUCH_ID = "0123456789abcdef01234567"
SAMPLE = "patient"  # begins each sample's id
REMARK = "diagnosis"  # begins each value of a text column


@dataclass
class Route:
    method: str
    path: str
    operation: str
    formats: list[str]

    @property
    def collection(self):
        """Where its {id} is that of a dataset or job."""
        found = re.match(r"/v1/(datasets|jobs)/\{id\}", self.path)
        return found and found[1]

    @property
    def is_for_administrators(self):
        is_publishing = self.path.startswith("/v1/references") and self.method != "GET"
        return is_publishing or self.path.startswith(FOR_ADMINISTRATORS)

    def send(self, user, identity, name="ana", **query):
        path = self.path.replace("{id}", identity).replace("{name}", name)
        body = CHANGES[self.operation] if self.method != "GET" else None
        headers = {"Content-Type": "application/json"}
        if not user.token:
            headers["Authorization"] = None
        sent = None if body is None else json.dumps(body).encode()
        return user.request(self.method, path, sent, headers, **query)


def read_routes(server):
    for path, methods in server.get("/v1/openapi.json").json["paths"].items():
        for method, operation in methods.items():
            choices = [
                p["schema"]["enum"] for p in operation["parameters"] if p["name"] == "format"
            ]
            yield Route(method.upper(), path, operation["operationId"], sum(choices, []))


def write_marked_cohort(source, folder):
    """With ids and values that can be searched for, and rows that a scan drops or remarks on."""
    for name in (file for _, files in FILES.values() for file in files):
        (folder / name).write_bytes((source / name).read_bytes())
    fam = folder / "cohort.fam"
    fam.write_text(re.sub(r"\bs(\d+)", SAMPLE + r"\1", fam.read_text()))
    values = [line.split()[2] for line in (source / "traits.tsv").read_text().splitlines()[1:]]
    ids = [f"{SAMPLE}{i + 3}" for i in range(len(values))]
    tables = {
        "traits": ["IID trait1 remark", *(f"{i} {v} {REMARK}{i[-1]}" for i, v in zip(ids, values))],
        "sites": ["IID site", *(f"{i} {REMARK}{int(i[-1]) % 3}" for i in ids)],
    }
    samples, bim = [row[1] for row in read_rows(fam)], read_rows(source / "cohort.bim")
    for write in write_pgen, write_bgen:
        write(folder, samples, bim, unpack((source / "cohort.bed").read_bytes(), len(samples)))
    genes = [line.split()[0] for line in (source / "genes.tsv").open()][1:]
    rng = random.Random(1)
    tables |= {
        "sumstats": ["SNP P", *(f"{row[1]} {rng.random():.3e}" for row in bim)],
        "gene_scores": ["gene p", *(f"{gene} {rng.random():.3e}" for gene in genes)],
        "gene_list": genes[::8],
        "pathways": [" ".join([f"P{i}", f"P{i}", *genes[i::5]]) for i in range(5)],
    }
    for name, lines in tables.items():
        (folder / f"{name}.tsv").write_text("\n".join(lines).replace(" ", "\t") + "\n")
    return values


def look_around(user, routes):
    """All that the routes without a placeholder show."""
    plain = [route for route in routes if route.method == "GET" and "{" not in route.path]
    return {route.path: route.send(user, "").body for route in plain}


@dataclass
class World:
    """Ana's private datasets and jobs, and the others on her server."""

    admin: Daemon
    ana: Daemon
    ben: Daemon  # who is in one of her groups
    routes: list[Route]
    first_view: dict[str, bytes]  # Ben's, before she came
    records: dict[str, list[Json]]  # by collection
    folder: Path  # of her files
    values: list[str]  # of her trait


@pytest.fixture(scope="module")
def world(build, tiny_cohort, tmp_path_factory):
    folder = tmp_path_factory.mktemp("privacy")
    values = write_marked_cohort(tiny_cohort, folder)
    admin = Daemon(build, folder)
    routes = list(read_routes(admin))
    ben = add_user(admin, "ben", groups=["lab"])
    first_view = look_around(ben, routes)

    ana = add_user(admin, "ana", groups=["lab", "consortium"])
    datasets = upload_cohort(ana, folder)
    datasets["sites"] = ana.upload("sites", "table", folder / "sites.tsv")
    for kind in "sumstats", "gene_scores", "gene_list", "pathways":
        datasets[kind] = ana.upload(kind, kind, folder / f"{kind}.tsv")
    for name in "pgen", "bgen":
        datasets[name] = ana.upload(name, "genotypes", *(folder / f for f in DATASETS[name][1]))
    cohort = {**INPUTS, "covariates": "sites"}
    imputed = {**cohort, "genotypes": "bgen"}
    gwas = {"sumstats": "sumstats", "panel": "pgen", "genes": "genes"}
    sets = {"genes": "genes", "network": "network", "pathways": "pathways"}
    scan = ana.run("scan", cohort, permutations=20)
    genes = ana.run("genes", {name: cohort[name] for name in cohort if name != "network"})
    jobs = [scan, ana.run("explain", {"scan": scan["id"]}), genes, ana.run("genes", gwas)]
    for source in imputed, gwas, {"gene_scores": "gene_scores"}, {"genes_job": genes["id"]}:
        jobs.append(ana.run("enrich", {**sets, **source}))
    jobs.append(ana.run("rank", {**sets, "query_genes": "gene_list"}, random_sets=20))
    records = {"datasets": list(datasets.values()), "jobs": jobs}
    yield World(admin, ana, ben, routes, first_view, records, folder, values)
    admin.stop()


def holdings(world):
    lists = [world.ana.get(f"/v1/{collection}").json for collection in world.records]
    users = [world.admin.get(f"/v1/users/ana{part}").json for part in ("", "/tokens")]
    return lists, users, world.admin.get("/v1/users").json["total"]


def names_for(world, route, record):
    """What can stand for {name} under a job, from the list of its tables or plots."""
    if "{name}" not in route.path:
        return [""]
    above = route.path.replace("{id}", record["id"]).rpartition("/")[0]
    listed = world.ana.get(above).expect(200)[above.rpartition("/")[2]]
    endings = [[f".{ending}" for ending in item.get("formats", [])] + [""] for item in listed]
    return [item["name"] + ending for item, each in zip(listed, endings) for ending in each]


def readings(world, route):
    """Each (id, name, query) for which a GET gives something to the owner."""
    found = []
    for record in world.records[route.collection]:
        queries = [{"format": each} for each in route.formats] or [{}]
        if route.operation == "getResultDetail":
            first = world.ana.get(f"/v1/jobs/{record['id']}/results").json["rows"][0]
            queries = [{"id": first.get("gene") or first.get("set") or first["pathway"]}]
        for name in names_for(world, route, record):
            found += [(record["id"], name, query) for query in queries]
    found = [each for each in found if route.send(world.ana, *each[:2], **each[2]).status == 200]
    assert found, f"{route.operation} needs a case: nothing makes it succeed"
    return found


@pytest.fixture(scope="module")
def requests(world):
    """Each (route, id, name, query) that is about one of Ana's datasets or jobs."""
    found = []
    for route in (route for route in world.routes if route.collection):
        changes = [(record["id"], "", {}) for record in world.records[route.collection]]
        each = readings(world, route) if route.method == "GET" else changes
        found += [(route, *request) for request in each]
    return found


def test_every_route_has_a_case(world):
    for route in world.routes:
        is_walked = route.collection or route.is_for_administrators
        assert is_walked or "{" not in route.path or route.operation in PUBLIC, route
    assert {route.operation for route in world.routes if route.method != "GET"} == set(CHANGES)


def test_every_job_type_is_walked_with_its_details(world, requests):
    offered = {each["name"] for each in world.ana.get("/v1/service-info").json["job_types"]}
    types = {job["id"]: job["type"] for job in world.records["jobs"]}
    detailed = {types[id] for route, id, *_ in requests if route.operation == "getResultDetail"}
    assert set(types.values()) == offered == detailed | {"explain"}


def test_no_route_serves_a_token_that_is_not_valid(world):
    admin = world.admin
    revoked = admin.post("/v1/users/ana/tokens").expect(201)
    admin.delete(f"/v1/users/ana/tokens/{revoked['id']}").expect(204)
    expired = admin.post("/v1/users/admin/tokens", {"expires_in_days": 0}).expect(201)
    disabled = add_user(admin, "former", admin=True)
    patch(admin, "/v1/users/former", disabled=True).expect(200)
    before = holdings(world)
    for token in "", "guess", revoked["token"], expired["token"], disabled.token:
        stranger = with_token(admin, token)
        for route in (route for route in world.routes if route.operation not in PUBLIC):
            real = world.records[route.collection or "jobs"][0]["id"]
            detail = route.send(stranger, real).problem(401)
            assert detail == route.send(stranger, NO_SUCH_ID, "nobody").problem(401), route
    assert holdings(world) == before


def test_a_user_cannot_use_an_administrators_route(world):
    before = holdings(world)
    token = world.admin.get("/v1/users/ana/tokens").json["tokens"][0]["id"]
    for route in (route for route in world.routes if route.is_for_administrators):
        for user in world.ana, world.ben:
            detail = route.send(user, token).problem(403)
            assert detail == route.send(user, NO_SUCH_ID, "nobody").problem(403), route
    assert holdings(world) == before


def test_what_is_private_does_not_exist_for_others(world, requests):
    before = holdings(world)
    for route, identity, name, query in requests:
        for user in (world.ben, world.admin) if route.method == "GET" else (world.ben,):
            real, made_up = (
                route.send(user, each, name, **query) for each in (identity, NO_SUCH_ID)
            )
            assert real.problem(404).replace(identity, NO_SUCH_ID) == made_up.problem(404), route
    assert look_around(world.ben, world.routes) == world.first_view
    checksum = world.records["datasets"][0]["files"][0]["sha256"]
    assert world.ana.get("/v1/datasets", sha256=checksum.upper()).json["total"] == 1
    for query in {"sha256": checksum}, {"owner": "ana"}, {"name": "genes"}:
        assert world.ben.get("/v1/datasets", **query).json == {"total": 0, "datasets": []}
    assert holdings(world) == before


@pytest.mark.parametrize("dry_run", ["false", "true"])
def test_no_job_can_name_what_is_private(world, dry_run):
    genotypes = world.records["datasets"][0]["id"]
    scan, _, genes, *_ = (job["id"] for job in world.records["jobs"])

    def refusal(user, job_type, field, reference):
        request = {"type": job_type, "inputs": {field: reference}}
        return user.post("/v1/jobs", request, dry_run=dry_run).problem(422).replace(reference, "X")

    for user in world.ben, world.admin:
        references = genotypes, NO_SUCH_ID, "ana/genotypes", "ana/nothing", "nobody/genotypes"
        assert len({refusal(user, "scan", "genotypes", each) for each in references}) == 1
        assert len({refusal(user, "genes", "panel", each) for each in references}) == 1
        for job_type, field, job in ("explain", "scan", scan), ("enrich", "genes_job", genes):
            assert len({refusal(user, job_type, field, each) for each in (job, NO_SUCH_ID)}) == 1
        for kind in "sumstats", "gene_scores":
            names = f"ana/{kind}", "ana/nothing"
            assert len({refusal(user, "enrich", kind, each) for each in names}) == 1


def test_names_and_equal_files_betray_nothing(world, server):
    """Cleo's results are the same on a server where Ana's equal files have filled the cache."""

    def work(admin):
        cleo = add_user(admin, "cleo")
        upload_cohort(cleo, world.folder)
        cleo.upload("sites", "table", world.folder / "sites.tsv")
        name = world.records["datasets"][0]["id"]
        own = cleo.upload(name, "genes", world.folder / "genes.tsv")
        assert cleo.get(f"/v1/datasets/{name}").json == own
        job = cleo.run("scan", {**INPUTS, "covariates": "sites"}, permutations=20)
        return job["summary"], job["warnings"], job["provenance"], cleo.tsv(job)

    assert work(world.admin) == work(server)


def list_lengths(value):
    """The lengths of all lists in a JSON value."""
    members = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    )
    own = {len(value)} if isinstance(value, list) else set()
    return own.union(*map(list_lengths, members))


def check_has_no_data(world, answer):
    """Neither the bytes of the genotypes, nor values of the trait, nor a list by sample."""
    calls = (world.folder / "cohort.bed").read_bytes()[3:51]
    for spelling in calls, calls.hex().encode(), base64.b64encode(calls):
        assert spelling not in answer.body
    assert len(set(re.findall(r"-?\d+\.\d+", answer.body.decode())) & set(world.values)) <= 1
    if "json" in answer.headers["Content-Type"]:
        n_samples = len(world.values)
        assert not list_lengths(answer.json) & {n_samples, n_samples - 3}


def test_no_route_gives_genotypes_or_sample_tables_even_to_the_owner(world, requests):
    for route, identity, name, query in (each for each in requests if each[0].method == "GET"):
        answer = route.send(world.ana, identity, name, **query)
        check_has_no_data(world, answer)
        assert len(set(re.findall(SAMPLE + r"\d+", answer.body.decode()))) <= 10, route


@pytest.fixture
def shared(world):
    records = [record for each in world.records.values() for record in each]
    for record in records:
        share(world.ana, record, "lab", "consortium")
    yield
    for record in records:
        share(world.ana, record, sharing="private")


def check_names_no_sample(world, answer):
    check_has_no_data(world, answer)
    assert not re.search(f"{SAMPLE}|{REMARK}|consortium", answer.body.decode()), answer.body


def test_what_is_shared_can_be_read_but_not_changed_and_names_no_sample(world, requests, shared):
    before = holdings(world)
    assert SAMPLE in str(before) and REMARK in str(before)
    for route, identity, name, query in requests:
        answer = route.send(world.ben, identity, name, **query)
        assert answer.status == (200 if route.method == "GET" else 403), route
        check_names_no_sample(world, answer)
    for collection, records in world.records.items():
        answer = world.ben.get(f"/v1/{collection}")
        assert answer.json["total"] == len(records)
        check_names_no_sample(world, answer)
    assert holdings(world) == before


@pytest.mark.parametrize("job_type", ["scan", "genes", "enrich"])
def test_a_job_on_borrowed_samples_names_none_of_them(world, shared, job_type):
    dan = add_user(world.admin, f"dan-{job_type}", groups=["lab"])
    parts = [("name", "others"), ("kind", "table"), ("file", ("t.tsv", b"IID\ty\nx1\t1\nx2\t2\n"))]
    dan.post_form(parts, wait=PATIENCE_SECONDS).expect(201)
    borrowed = {name: f"ana/{name}" for name in INPUTS if (job_type, name) != ("genes", "network")}
    for inputs, parameters, words in [
        ({"covariates": "ana/sites"}, {}, "'remark' is not analysed"),
        ({}, {"traits": ["remark"]}, "'remark' cannot be a trait"),
        ({"phenotypes": "others"}, {}, "no sample id is shared"),
    ]:
        request = {
            "type": job_type,
            "inputs": {**borrowed, **inputs},
            "parameters": {"permutations": 0, **parameters} if job_type == "scan" else parameters,
        }
        job = dan.post("/v1/jobs", request, wait=PATIENCE_SECONDS)
        for answer in job, dan.post("/v1/jobs", request, dry_run="true"):
            assert words in answer.body.decode() and "[withheld]" in answer.body.decode()
            check_names_no_sample(world, answer)
        check_names_no_sample(world, dan.get(f"/v1/jobs/{job.json['id']}/results"))
        world.ana.get(f"/v1/jobs/{job.json['id']}").problem(404)


@pytest.mark.parametrize("spelling", ["@{}", "5' {}", "O'Neil' '{}", "remark' {}"])
def test_no_quote_in_a_value_or_a_files_name_lets_a_sample_through(world, shared, spelling):
    eve = add_user(world.admin, f"eve{len(spelling)}", groups=["lab"])

    def add_table(user, name, file, header, row):
        text = "".join(f"{row(i)}\n" for i in range(3, 60))
        parts = [("name", name), ("kind", "table"), ("file", (file, f"{header}\n{text}".encode()))]
        return user.post_form(parts, wait=PATIENCE_SECONDS).expect(201)

    def refusal(phenotypes, **parameters):
        inputs = {**{name: f"ana/{name}" for name in INPUTS}, "phenotypes": phenotypes["id"]}
        request = {"type": "scan", "inputs": inputs, "parameters": parameters}
        answer = eve.post("/v1/jobs", request, dry_run="true")
        check_names_no_sample(world, answer)
        return answer.problem(422)

    remark, sample = spelling.format(REMARK), spelling.format(SAMPLE)
    tables = [
        add_table(world.ana, "a", "a", "IID\tremark", lambda i: f"{SAMPLE}{i}\t{remark}{i % 3}"),
        add_table(world.ana, "b", "'b", "IID\ty", lambda i: f"{sample}{i}\t{i}.5"),
        add_table(world.ana, "c", "c", "IID\ty", lambda i: f"{SAMPLE}{i}\t{i % 3}"),
    ]
    try:
        a, b, c = (share(world.ana, table, "lab") for table in tables)
        assert refusal(a) == "'remark' cannot be a trait: a, line 2: column remark holds [withheld]"
        assert re.fullmatch(r"no sample id is shared: [^']*\[withheld]", refusal(b))
        assert "'numeric' if 0 is a value, or to 'plink'" in refusal(c)
        assert "unknown column 'Remarc'; did you mean 'remark'" in refusal(a, traits=["Remarc"])
    finally:
        for table in tables:
            world.ana.delete(f"/v1/datasets/{table['id']}").expect(204)


def test_samples_that_are_the_columns_of_a_table_are_not_named(world, shared):
    rows = [["id", *(f"{SAMPLE}{i}" for i in range(30))]]
    rows += [[name, *[cell] * 30] for name, cell in [("a", "1.5"), ("b", "2.5"), ("sex", "male")]]
    text = "".join("\t".join(row) + "\n" for row in rows)
    parts = [("name", "across"), ("kind", "table"), ("file", ("t.tsv", text.encode()))]
    table = share(world.ana, world.ana.post_form(parts, wait=PATIENCE_SECONDS).expect(201), "lab")
    path = f"/v1/datasets/{table['id']}"
    try:
        assert f"{SAMPLE}7" in world.ana.get(path).expect(200)["summary"]["by_column"]
        assert world.ben.get(path).expect(200)["summary"]["columns"] == 30
        check_names_no_sample(world, world.ben.get(path))
    finally:
        world.ana.delete(path).expect(204)


def differences(own, shown, key=""):
    """The keys under which two summaries differ."""
    if isinstance(own, dict):
        return set().union(*(differences(own[name], shown[name], name) for name in own))
    return {key} if own != shown else set()


def test_a_shared_summary_loses_only_examples_and_categories(world, shared):
    for collection, records in world.records.items():
        for record in records:
            shown = world.ben.get(f"/v1/{collection}/{record['id']}").json["summary"]
            assert differences(record["summary"], shown) <= {"examples", "used", "reference_levels"}
            if "network" in record.get("inputs", ()):
                assert shown["inputs"]["network"] == record["summary"]["inputs"]["network"]
            if "covariates" in record.get("inputs", ()):
                effects = shown["traits"]["trait1"]["fixed_effects"]
                assert effects["used"] == ["intercept", "site=[withheld]", "site=[withheld]"]
