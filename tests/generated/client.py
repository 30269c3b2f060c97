"""The client's types and the reference page, from the operations' declarations."""

import json
import subprocess
import sys
from itertools import groupby
from pathlib import Path
from textwrap import indent

from mojlib.contest.engine.operations import OPERATIONS
from mojlib.contest.engine.schema import document
from mojlib.rules.roles import EVERYONE

ROOT = Path(__file__).parents[2]
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
BASES = {
    "BoardTable": {"rows", "problems", "frozen_minute"},
    "WithRows": {"rows"},
    "TestTable": {"tests", "compiler_output"},
}
"""The class in `mojlib.client.tables` of a result that has these fields."""
API_HEAD = '''"""The client's methods and results. Do not edit: `python -m tests.generated` writes it."""

# mypy: disable-error-code="empty-body, performance-limit"
from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, overload

from mojlib.client.tables import Records, BoardTable, TestTable, WithRows
from mojlib.record import Record, Struct, Timestamp

Path = str | PathLike[str]
'''
PAGE_HEAD = """# Operations

Every command and view, as a method of [the client](scripting.md). Each is also `POST /api/<name>`.
`python -m tests.generated` writes this page.

A `Timestamp` is seconds since the epoch. `Records` is a list with `.df`. A field marked `?` is left out for roles that
may not see it, or may be left out of an argument.
"""


def definitions():
    return document()["components"]["schemas"]


def class_name(key):
    return key.removesuffix("-Output").replace("-", "")


def type_of(schema, given=False):
    """As Python. What is `given` to an operation may be any sequence or mapping."""
    if "$ref" in schema:
        target = definitions()[key := schema["$ref"].rpartition("/")[2]]
        if "properties" not in target:
            return type_of(target, given)
        return "Mapping[str, object]" if given else class_name(key)
    if "anyOf" in schema:
        return " | ".join(dict.fromkeys(type_of(each, given) for each in schema["anyOf"]))
    if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return f"Literal[{', '.join(map(json.dumps, values))}]"
    if schema.get("type") == "array":
        if "prefixItems" in schema:
            item = " | ".join(dict.fromkeys(type_of(each, given) for each in schema["prefixItems"]))
        else:
            item = type_of(schema.get("items", {}), given)
        holds_records = item == "Record" or item in map(class_name, definitions())
        return f"{'Sequence' if given else 'Records' if holds_records else 'list'}[{item}]"
    if schema.get("type") == "object":
        values = schema.get("additionalProperties")
        item = type_of(values, given) if isinstance(values, dict) else "Any"
        return f"Mapping[str, {item}]" if given else "Record" if item == "Any" else f"dict[str, {item}]"
    return "Timestamp" if schema.get("format") == "unix-time" else SCALARS.get(schema.get("type"), "Any")


def references(schema):
    """The keys of the definitions that a schema leads to."""
    if isinstance(schema, dict) and "$ref" in schema:
        yield (key := schema["$ref"].rpartition("/")[2])
        yield from references(definitions()[key])
    elif isinstance(schema, dict | list):
        for each in schema.values() if isinstance(schema, dict) else schema:
            yield from references(each)


def operations():
    return [path["post"] for path in document()["paths"].values()]


def arguments_of(operation):
    return operation["requestBody"]["content"]["application/json"]["schema"]


def result_of(operation):
    content = operation["responses"]["200"]["content"]
    return type_of(content["application/json"]["schema"]) if "application/json" in content else "bytes"


def parameters_of(operation):
    declared = {each["name"]: each for each in OPERATIONS[operation["operationId"]].describe()["parameters"]}
    found = []
    for name, schema in arguments_of(operation)["properties"].items():
        hint = type_of(schema, given=True)
        if name not in declared:
            found += ["*"] * ("*" not in found) + [f"{name}: {hint} = ..."]
            continue
        if declared[name]["kind"] == "file":
            hint = f"Path | {hint}"
        elif declared[name]["kind"] == "packages":
            hint = "Path | Sequence[Path]"
        elif name == "round" and hint.startswith("str"):  # its name, or its id
            hint = f"int | {hint}"
        found.append(f"{name}: {hint}" + (f" = {schema['default']!r}" if "default" in schema else ""))
    return found


def structs(part):
    """The objects that `requestBody` or `responses` holds, by name."""
    keys = set(references([operation[part] for operation in operations()]))
    return {
        class_name(key): each for key, each in definitions().items() if key in keys and "properties" in each
    }


def docstring(text, depth):
    return indent(f'"""{text}{chr(10) * (chr(10) in text)}"""', " " * depth)


def api():
    lines = [API_HEAD]
    for name, schema in structs("responses").items():
        base = next(
            (base for base, fields in BASES.items() if fields <= schema["properties"].keys()), "Struct"
        )
        lines.append(f"class {name}({base}):")
        lines += [docstring(schema["description"], 4)] if "description" in schema else []
        lines += [f"    {field}: {type_of(each)}" for field, each in schema["properties"].items()]
    lines.append("class Operations:")
    for each in operations():
        parameters = ", ".join(["self", *parameters_of(each)])
        lines.append(f"    def {each['operationId']}({parameters}) -> {result_of(each)}:")
        lines.append(docstring(each["description"], 8))
    for each in operations():
        if not each["x-writes"] and result_of(each) != "bytes":
            named = parameters_of(each)
            parameters = ", ".join(
                ["self", f'view: Literal["{each["operationId"]}"]', *["*"] * bool(named), *named]
            )
            lines.append(f"    @overload\n    def watch({parameters}) -> Iterator[{result_of(each)}]: ...")
    lines.append("    def watch(self, view: str, **arguments: Any) -> Iterator[Any]:")
    lines.append(docstring("A view's value now, and again each time that it changes.", 8))
    source = "\n".join(lines) + "\n"
    for step in (["check", "--select", "F401", "--fix-only"], ["format"]):
        command = [sys.executable, "-m", "ruff", *step, "-q", "--stdin-filename", "mojlib/client/api.py"]
        source = subprocess.run(
            command, input=source, stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT
        ).stdout
    return source.replace("# mypy:", "# ruff: noqa\n# mypy:", 1)


def page():
    lines = [PAGE_HEAD]
    for [package], members in groupby(
        sorted(operations(), key=lambda each: each["tags"]), lambda each: each["tags"]
    ):
        lines.append(f"## {package.capitalize()}\n")
        for each in members:
            roles = "everyone" if set(each["x-roles"]) == EVERYONE else ", ".join(each["x-roles"])
            parameters = parameters_of(each)
            listed = ", ".join(parameters)
            if len(listed) > 70:
                listed = "".join(f"\n    {parameter}," for parameter in parameters) + "\n"
            lines.append(f"### {each['operationId']}\n")
            lines.append(f"```text\n{each['operationId']}({listed}) -> {result_of(each)}\n```\n")
            lines.append(
                f"{each['description']}\n\n{'A command' if each['x-writes'] else 'A view'}, for {roles}.\n"
            )
    for title, part in {"Objects in arguments": "requestBody", "Results": "responses"}.items():
        lines.append(f"## {title}\n\n| Name | Fields |\n|---|---|")
        for name, schema in structs(part).items():
            fields = ", ".join(
                f"`{field}{'?' * (field not in schema.get('required', ()))}: {type_of(each)}`"
                for field, each in schema["properties"].items()
            )
            lines.append(f"| `{name}` | {fields.replace('|', chr(92) + '|')} |")
        lines.append("")
    return "\n".join(lines)


FILES = {ROOT / "mojlib/client/api.py": api, ROOT / "docs/operations.md": page}
