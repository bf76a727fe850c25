"""Checks the daemon's answers against its own OpenAPI document."""

import json
import re
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

Json = Any

ITEMS_CHECKED = 10  # at each end of a long list; the validator is slow
HEAD_TOO_LARGE = (414, 431)  # libmicrohttpd gives these itself, before any route is known


def strict(part: Json, document: Json) -> Json:
    """`part` with its references resolved, and its objects closed.

    The document leaves objects open, so that clients survive new fields. Here, a field that it does
    not describe is a fault.
    """
    if isinstance(part, list):
        return [strict(item, document) for item in part]
    if not isinstance(part, dict):
        return part
    if "$ref" in part:
        _, _, kind, name = part["$ref"].split("/")
        assert name in document["components"][kind], f"no schemas.json defines {name}"
        return strict(document["components"][kind][name], document)
    closed = {"additionalProperties": False} if "properties" in part else {}
    return closed | {key: strict(value, document) for key, value in part.items()}


def abridged(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: abridged(member) for key, member in value.items()}
    if isinstance(value, list):
        ends = value[:ITEMS_CHECKED] + value[ITEMS_CHECKED:][-ITEMS_CHECKED:]
        return [abridged(item) for item in ends]
    return value


def validate(value: Json, schema: Json, what: str) -> None:
    error = best_match(Draft202012Validator(schema).iter_errors(abridged(value)))
    assert not error, f"{what} differs from its schemas.json: {error.json_path}: {error.message}"


class Contract:
    def __init__(self, document: Json) -> None:
        self.document = document
        self.paths = document["paths"]
        self.patterns = {
            path: re.compile(re.sub(r"\\{\w+\\}", "[^/]+", re.escape(path))) for path in self.paths
        }
        self.responses = cache(self.resolve_responses)

    def find_path(self, method: str, target: str) -> str | None:
        for path, pattern in self.patterns.items():
            if pattern.fullmatch(target.partition("?")[0]) and method.lower() in self.paths[path]:
                return path
        return None

    def resolve_responses(self, method: str, path: str | None) -> Json:
        """By status. A request that fits no route can only be refused."""
        refusal = {"4XX": self.document["components"]["responses"]["Problem"]}
        listed = self.paths[path][method.lower()]["responses"] if path else refusal
        return strict(listed, self.document)

    def check(self, method: str, target: str, answer: Any) -> None:
        if method == "HEAD" or (method, answer.status) == ("OPTIONS", 204):
            return
        if answer.status in HEAD_TOO_LARGE:
            return
        what = f"the answer {answer.status} to {method} {target[:100]}"
        responses = self.responses(method, self.find_path(method, target))
        response = responses.get(str(answer.status), responses.get(f"{answer.status // 100}XX"))
        assert response, f"{what} has a status that the route does not list"
        if "content" not in response:
            assert not answer.body, f"{what} has a body"
            return
        media_type = answer.headers.get_content_type()
        assert media_type in response["content"], f"{what} has the unlisted type {media_type}"
        if media_type.endswith("json"):
            validate(json.loads(answer.body), response["content"][media_type]["schema"], what)
