"""The JSON schemas of icpc/ccs-specs, branch 2023-06. MOJLIB_CLICS_SCHEMAS names their folder."""

import json
import os
from decimal import Decimal
from functools import cache
from pathlib import Path

FOLDER = os.getenv("MOJLIB_CLICS_SCHEMAS")


@cache
def _validator(name):
    from jsonschema import Draft202012Validator
    from referencing import Registry, Resource
    from referencing.jsonschema import DRAFT202012

    schemas = {
        path.stem: json.loads(path.read_text(), parse_float=Decimal) for path in Path(FOLDER).glob("*.json")
    }
    resources = [(each["$id"], Resource.from_contents(each, DRAFT202012)) for each in schemas.values()]
    return Draft202012Validator(schemas[name], registry=Registry().with_resources(resources))


def check_if_possible(name, value):
    """Numbers are read as decimals: as floats, 2.3 is no multiple of 0.001."""
    if FOLDER:
        _validator(name).validate(json.loads(json.dumps(value), parse_float=Decimal))
