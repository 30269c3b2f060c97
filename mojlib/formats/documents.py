"""YAML, XML and JSON as plain values. Each parser raises ValueError, with the reason, for what it cannot take."""

import json
import re
from typing import TYPE_CHECKING, Any

from mojlib.i18n import _

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_DEPTH = 50
MAX_YAML_VALUES = 100_000
CHARACTERS_A_VALUE = 40  # a long text counts as several values


def _too_deep() -> ValueError:
    return ValueError(_("it is nested more than {levels} levels deep").format(levels=MAX_DEPTH))


def parse_yaml(text: str) -> Any:
    """Every value stays text: typed YAML reads the language `no` as false, and `1e-6` as a word."""
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    pasted = text.replace("\N{NO-BREAK SPACE}", " ")
    text = re.sub(r"(?m)^\t+", lambda tabs: tabs[0].expandtabs(), pasted)
    try:
        _check_extent(yaml.parse(text, loader))
        return yaml.load(text, loader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).replace('in "<unicode string>",', "at").split())) from error


def _check_extent(events: Any) -> None:
    """Before anything is built: not every libyaml bounds its recursion, and aliases multiply a small file."""
    import yaml

    count = 0  # of values so far, with aliases written out
    sizes: dict[str, int] = {}  # by anchor
    unclosed: list[tuple[str, int]] = []  # each collection's anchor, and the count before it
    for event in events:
        if isinstance(event, yaml.AliasEvent):
            count += sizes.get(str(event.anchor), 0)
        elif isinstance(event, yaml.ScalarEvent):
            size = sizes[event.anchor or ""] = 1 + len(event.value) // CHARACTERS_A_VALUE
            count += size
        elif isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor or "", count))
            count += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            sizes[anchor] = count - before
        if len(unclosed) > MAX_DEPTH:
            raise _too_deep()
        if count > MAX_YAML_VALUES:
            sentence = _("it holds more than {count} values, with its aliases written out")
            raise ValueError(sentence.format(count=MAX_YAML_VALUES))


def parse_xml(text: str) -> "Element":
    from xml.etree import ElementTree

    if "<!ENTITY" in text:
        raise ValueError(_("it declares XML entities, which are not expanded"))
    try:
        return ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from error


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise _too_deep() from None
