"""Which round someone means."""

from collections.abc import Mapping

from mojlib.rules.refusal import Refused


def round_called(wanted: int | str, names: Mapping[int, str]) -> int:
    """By its id, or else by its name in any case. `names` are by id."""
    text = str(wanted).strip().casefold()
    found = [id_ for id_ in names if str(id_) == text] or [
        id_ for id_ in names if names[id_].casefold() == text
    ]
    if len(found) != 1:
        raise Refused(
            "unknown_round",
            "“{name}” does not name one round. Choose by number: {rounds}.",
            name=wanted,
            rounds=", ".join(f"{id_} ({name})" for id_, name in names.items()),
        )
    return found[0]
