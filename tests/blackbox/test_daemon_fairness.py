"""One user's load holds up no other user."""

import pytest
from daemon import eventually
from people import add_user
from served_cohort import ENDLESS, INPUTS, upload_cohort

pytestmark = pytest.mark.threads


def test_many_scans_hold_up_no_other_user(start_server, tiny_cohort):
    server = start_server(workers=1, config="[limits]\nrunning_jobs = 2")
    busy, other = add_user(server, "busy"), add_user(server, "other")
    upload_cohort(busy, tiny_cohort)
    scans = [busy.submit("scan", INPUTS, **ENDLESS) for _ in range(30)]

    def places(user):
        jobs = user.get("/v1/jobs", status="queued").json["jobs"]
        return {job["id"]: job["queue_position"] for job in jobs}

    eventually(lambda: places(busy) == {job["id"]: i + 1 for i, job in enumerate(scans[2:])})

    upload_cohort(other, tiny_cohort)
    request = {"type": "scan", "inputs": INPUTS}
    other.post("/v1/jobs", request, dry_run=True).expect(200)
    long = other.submit("scan", INPUTS, **ENDLESS)
    other.run("scan", INPUTS, permutations=0)
    _, waiting = (other.submit("scan", INPUTS, **ENDLESS) for _ in range(2))
    eventually(lambda: places(other) == {waiting["id"]: 1})

    other.post(f"/v1/jobs/{long['id']}/cancel").expect(200)
    eventually(lambda: places(other) == {})
    assert len(places(busy)) == 28
