"""One declaration for each command and view, from which its route, checks and client method follow.

    @command(JURY)
    def give_up(tx: Tx, submission: Id) -> None: ...

is `POST /api/give_up`, `me.give_up(7)` and `<button data-command="give_up">`, for the jury only.

A view is computed again, and pushed if it then differs, when something that it read has changed.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, create_model

from mojlib.contest.engine.arguments import File, Packages, Paths
from mojlib.record import Restricted, Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import EVERYONE, Role, Roles
from mojlib.validation import refusing_invalid

EVERYTHING = "*"  # the topic that every view follows, for a change of a round's phase
MAX_ARGUMENTS = 200  # more than any operation takes
F = TypeVar("F", bound=Callable[..., Any])


class Parameter(Struct):
    name: str
    kind: Literal["value", "file", "packages"]
    default: Restricted[Any]  # one that must be given has none


class Description(Struct):
    doc: str | None
    writes: bool
    roles: list[Role]
    parameters: list[Parameter]
    takes_more: bool


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    roles: Roles
    writes: bool
    follows: tuple[str, ...] = ()
    refresh_seconds: float = 0
    slow: bool = False
    shared: bool = False
    as_is: bool = False

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        declared = list(inspect.signature(self.function).parameters.values())[1:]
        return [each for each in declared if each.kind is not each.VAR_KEYWORD]

    @property
    def takes_more(self) -> bool:
        """Whether it takes `**keywords`, which it then checks itself."""
        return inspect.getfullargspec(self.function).varkw is not None

    @cached_property
    def _model(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            each.name: (each.annotation, ... if each.default is each.empty else each.default)
            for each in self.parameters
        }
        config = ConfigDict(
            extra="allow" if self.takes_more else "forbid",
            coerce_numbers_to_str=True,
            allow_inf_nan=False,
        )
        return create_model(self.name, __config__=config, **fields)

    def permit(self, role: Role) -> None:
        if role is Role.PUBLIC and role not in self.roles:
            raise Refused("login_required", "Log in first.")
        if role not in self.roles:
            raise Refused("forbidden", "Your role may not use {name}. Ask the organisers.", name=self.name)

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        with refusing_invalid():  # which would list every unknown name, however many
            return dict(self._model.model_validate(dict(islice(arguments.items(), MAX_ARGUMENTS))))

    def describe(self) -> Description:
        """What a client needs to offer this as a method."""
        kinds = ((File, "file"), (File | None, "file"), (Packages, "packages"), (Paths, "packages"))
        parameters = [
            {
                "name": each.name,
                "kind": next((kind for hint, kind in kinds if each.annotation == hint), "value"),
            }
            | ({} if each.default is each.empty else {"default": each.default})
            for each in self.parameters
        ]
        return Description(
            doc=inspect.getdoc(self.function),
            writes=self.writes,
            roles=sorted(self.roles),
            parameters=parameters,
            takes_more=self.takes_more,
        )


OPERATIONS: dict[str, Operation] = {}


def operation_named(name: str) -> Operation:
    if name not in OPERATIONS:
        raise Refused("unknown_operation", "There is no command or view called {name}.", name=name[:100])
    return OPERATIONS[name]


def command(roles: Roles, *, slow: bool = False) -> Callable[[F], F]:
    """A change, made in one transaction.

    A `slow` command is given a Caller instead of a Tx. It does its slow work first, and only then opens
    its transaction, so that it never keeps a vote waiting.
    """
    return _publishing(roles=roles, writes=True, slow=slow)


def view(
    roles: Roles,
    *,
    follows: Iterable[str] = (),
    shared: bool = False,
    as_is: bool = False,
    refresh_seconds: float = 0,
) -> Callable[[F], F]:
    """A reading. It `follows` the topics of what it reads outside the database, such as `time` or `presence`.

    A `shared` view is the same for all users of one role who are in the same rounds, and so is computed once for
    them, as nobody in particular.
    An `as_is` view returns just what its JSON reads as, so the daemon's own pages need not parse it.
    Open pages get a new answer at most once in `refresh_seconds`.
    """
    return _publishing(
        roles=roles,
        writes=False,
        follows=(EVERYTHING, *follows),
        shared=shared,
        as_is=as_is,
        refresh_seconds=refresh_seconds,
    )


def _publishing(**declaration: Any) -> Callable[[F], F]:
    def publish(function: F) -> F:
        operation = Operation(function, **declaration)
        if OPERATIONS.setdefault(operation.name, operation) is not operation:
            raise TypeError(f"two operations are called {operation.name}")
        return function

    return publish


@view(EVERYONE, shared=True)
def operations(tx: object) -> dict[str, Description]:
    """Every command and view, with its parameters and the roles that may use it."""
    return {name: operation.describe() for name, operation in OPERATIONS.items()}
