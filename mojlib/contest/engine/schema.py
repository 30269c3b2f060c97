"""The HTTP API as an OpenAPI document, made from the operations' annotations."""

import inspect
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, create_model
from pydantic.json_schema import GenerateJsonSchema

from mojlib.contest.engine.arguments import Download
from mojlib.contest.engine.operations import OPERATIONS, Operation, view
from mojlib.record import Struct
from mojlib.rules.roles import EVERYONE

Schema = dict[str, Any]


class Refusal(Struct):
    code: str
    message: str


@dataclass(frozen=True)
class FieldsOf:
    """For `**changes: Annotated[Any, FieldsOf(Model)]`: any of a model's fields, each of which may be left out."""

    model: type[BaseModel]
    without: tuple[str, ...] = ()
    nullable: bool = False


class _Generator(GenerateJsonSchema):
    def field_is_required(self, field: Any, total: bool) -> bool:
        """A result has its fields with defaults too."""
        always = self.mode == "serialization" and field["type"] != "typed-dict-field"
        return always or super().field_is_required(field, total)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value


def result_type(operation: Operation) -> Any:
    return inspect.signature(operation.function).return_annotation


def _arguments(operation: Operation) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for each in list(inspect.signature(operation.function).parameters.values())[1:]:
        if each.kind is not each.VAR_KEYWORD:
            fields[each.name] = each.annotation, ... if each.default is each.empty else each.default
        for more in getattr(each.annotation, "__metadata__", ()):
            if isinstance(more, FieldsOf):
                fields |= {
                    name: (
                        field.rebuild_annotation() | None if more.nullable else field.rebuild_annotation(),
                        Field(default_factory=object),
                    )  # optional, with no default
                    for name, field in more.model.model_fields.items()
                    if name not in more.without
                }
    return create_model(f"{operation.name}_arguments", __config__=ConfigDict(extra="forbid"), **fields)


def _json(schema: Schema) -> Schema:
    return {"application/json": {"schema": schema}}


@cache
def document() -> Schema:
    wanted: list[Any] = [("", "serialization", TypeAdapter(Refusal))]
    for name, operation in OPERATIONS.items():
        wanted.append((name, "validation", TypeAdapter(_arguments(operation))))
        if result_type(operation) is not Download:
            wanted.append((name, "serialization", TypeAdapter(result_type(operation))))
    schemas, shared = TypeAdapter.json_schemas(
        wanted, ref_template="#/components/schemas/{model}", schema_generator=_Generator
    )
    definitions, paths = shared["$defs"], {}
    for name, operation in sorted(OPERATIONS.items()):
        result = schemas.get((name, "serialization"))
        paths[f"/api/{name}"] = {
            "post": {
                "operationId": name,
                "description": inspect.getdoc(operation.function) or "",
                "tags": [operation.function.__module__.split(".")[2]],
                "x-roles": sorted(operation.roles),
                "x-writes": operation.writes,
                "requestBody": {"content": _json(definitions.pop(f"{name}_arguments"))},
                "responses": {
                    "200": {
                        "description": "Done",
                        "content": {"*/*": {}} if result is None else _json(result),
                    },
                    "4XX": {"description": "Refused", "content": _json(schemas["", "serialization"])},
                },
            }
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "mojlib", "version": version("mojlib")},
        "security": [{"token": []}, {}],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(definitions.items())),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


@view(EVERYONE, shared=True)
def openapi(tx: object) -> Schema:
    """The HTTP API as an OpenAPI 3.1 document, with the types of all arguments and results."""
    return document()
