"""Requests to a contest that is open in this very process."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mojlib.client.transport import Answer, HttpTransport
from mojlib.contest import Contest
from mojlib.contest.engine.arguments import Download
from mojlib.contest.engine.context import OWNER, User
from mojlib.rules.refusal import Refused


@dataclass(frozen=True)
class DirectTransport:
    contest: Contest
    user: User = OWNER

    def post(self, name: str, arguments: Mapping[str, Any]) -> Answer:
        result = self.contest.call(self.user, name, json.loads(json.dumps(arguments, default=str)))
        return (
            Answer(result.read(), filename=result.name)
            if isinstance(result, Download)
            else Answer(result.json)
        )

    def place(self, package: Path) -> str:
        return str(package.resolve())

    def live(self) -> HttpTransport:
        raise Refused("unreachable", "Only a running contest pushes updates. Start mojlib serve.")
