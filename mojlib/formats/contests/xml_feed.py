"""The CLICS event feed of 2016 and before, in XML, which PC² and the converters for resolvers still write."""

from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from mojlib.formats.contest_api import seconds_of, verdict_of
from mojlib.formats.contests.past import PastContest, official
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.rules.scoring import Run, TieBreak
from mojlib.rules.verdicts import FREE, Verdict

Fields = dict[str, str]


def read_xml_feed(text: str) -> PastContest:
    try:
        return _contest(_elements(text))
    except (ParseError, ValueError, KeyError) as error:
        raise Refused(
            "bad_contest",
            "This XML is not a CLICS event feed ({error}). Export the contest again.",
            error=str(error),
        ) from None


def _elements(text: str) -> dict[str, dict[str, Fields]]:
    """By tag, then by id. A later element adds to an earlier one. A feed that was saved live is never closed."""
    found: dict[str, dict[str, Fields]] = {"info": {}, "problem": {}, "team": {}, "run": {}}
    if "<!ENTITY" in text:
        raise ValueError(_("it declares XML entities, which are not expanded"))
    parser: XMLPullParser[Element] = XMLPullParser(["end"])
    parser.feed(text)
    for *_event, element in parser.read_events():
        if isinstance(element, Element) and element.tag in found and len(element):
            fields = {child.tag: value for child in element if (value := (child.text or "").strip())}
            found[element.tag].setdefault(fields.get("id", ""), {}).update(fields)
    return found


def _contest(found: dict[str, dict[str, Fields]]) -> PastContest:
    info = next(reversed(found["info"].values()), {})
    labels = {
        key: problem.get("label") or problem.get("letter") or chr(ord("A") + place)
        for place, (key, problem) in enumerate(found["problem"].items())
    }
    whole = PastContest(
        info.get("title", ""),
        {key: team.get("name", "") for key, team in found["team"].items()},
        {labels[key]: problem.get("name", "") for key, problem in found["problem"].items()},
        [_run(run, labels) for run in found["run"].values()],
        penalty_minutes=int(info.get("penalty", 20)),
        tie_break=TieBreak.MINUTE,
    )
    return official(whole, seconds_of(info["length"]) if "length" in info else None)


def _run(fields: Fields, labels: dict[str, str]) -> Run:
    run = Run(fields["team"], labels.get(fields["problem"], ""), float(fields["time"]), None)
    flags = {name: value.lower() == "true" for name, value in fields.items()}
    if not flags.get("judged", "result" in fields):
        return run
    verdict = verdict_of(fields.get("result", ""))
    if flags.get("solved", verdict is Verdict.AC):
        return run._replace(verdict=Verdict.AC)
    return run._replace(verdict=verdict, penalty=flags.get("penalty", verdict not in FREE))
