"""The users of a test's daemon."""

import copy
import json

from daemon import Answer, Daemon, Json


def with_token(server: Daemon, token: str) -> Daemon:
    """The same daemon, as the holder of `token` talks to it."""
    other = copy.copy(server)
    other.token = token
    return other


def add_user(server: Daemon, name: str, **fields: Json) -> Daemon:
    """The same daemon, as a new user talks to it."""
    return with_token(
        server, server.post("/v1/users", {"name": name, **fields}).expect(201)["token"]
    )


def patch(user: Daemon, path: str, **fields: Json) -> Answer:
    body = json.dumps(fields).encode()
    return user.request("PATCH", path, body, {"Content-Type": "application/json"})


def share(user: Daemon, record: Json, *groups: str, sharing: str = "groups") -> Json:
    """The dataset or job, once it is shared so."""
    path = f"/v1/{'datasets' if 'kind' in record else 'jobs'}/{record['id']}"
    return patch(user, path, sharing=sharing, groups=groups).expect(200)
