"""The limits in a MOJ package's `conf`, a shell script that is parsed and never run."""

import math
import re
import shlex
from dataclasses import replace

from mojlib.formats.packages.moj.languages import LANGUAGES
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.settings import Config, parse_number
from mojlib.grading.problem import LanguageSettings, Limits, Timing

USED = re.compile(
    r"MEMLIMITMB|SAMPLE|TLUNIFIED|ULIMITS\[-[fv]\]|TLOVERRIDE\[\w+\]"
    r"|TLMOD\[(calibrafactor|\w+\.(sum|mult|drift))\]"
)
HARMLESS = re.compile(  # they steer MOJ's own machines; here time is CPU time, and the stack may use all memory
    r"ULIMITS\[-[cnsu]\]|STACKLIMITMB|COMPILEMEMLIMIT|ALLOWPARALLELTEST|MAXPARALLELTESTS|STOPWHEN_\w+|TLERERUN"
    r"|CALIBRATIONTL|ALLOWTLEDURINGCALIBRATION|TLCLOCK|WALLTL|PUBLIC"
)
ASSIGNMENT = re.compile(r"(?:export\s+)?(\w+(?:\[[^\]]*\])?)\s*=(.*)")
IDLE_LINE = re.compile(r"#.*|declare -A \w+")
PRODUCT = re.compile(r"\$\(\(\s*\d{1,9}(\s*\*\s*\d{1,9}){0,3}\s*\)\)")
FACTOR = "TLMOD[calibrafactor]"
CALIBRATION_SECONDS = 0.02  # MOJ adds this to every limit that it derives
DEFAULT_MEMORY_MIB = 1024
STAND_IN_SECONDS = 5.0


def read_conf(package: Package) -> Config:
    conf = _assignments(package, "conf")
    conf.allow_only([key for key in conf.values if USED.fullmatch(key) or HARMLESS.fullmatch(key)])
    return conf


def _assignments(package: Package, name: str) -> Config:
    path, values = package.folder / name, {}
    for line in package.lines(path):
        if assignment := ASSIGNMENT.fullmatch(line):
            try:
                value = " ".join(shlex.split(assignment[2], comments=True)).rstrip(";")
            except ValueError as error:
                raise package.malformed(path, f"{line[:80]}: {error}") from error
            if PRODUCT.fullmatch(value):
                value = str(math.prod(map(int, re.findall(r"\d+", value))))
            values[re.sub("[\"']", "", assignment[1])] = "" if value == "unlimited" else value
        elif not IDLE_LINE.fullmatch(line):
            raise package.unsupported_line(path, line)
    return Config(package.label(path), values)


def limits(package: Package, conf: Config, calibrated: bool) -> tuple[Limits, Timing]:
    """With no good solution to calibrate by, the `tl` that an import or a judge left behind holds."""
    extra_seconds, factor = _calibration(conf)
    seconds = conf.positive("TLOVERRIDE[default]") or (None if factor else extra_seconds)
    if seconds is None and not calibrated:
        seconds = _assignments(package, "tl").positive("TL[default]")
    memory_mib = conf.positive("MEMLIMITMB") or (conf.positive("ULIMITS[-v]") or 0) / 1024
    return (
        Limits(
            cpu_seconds=seconds or STAND_IN_SECONDS + math.floor(extra_seconds),
            memory_mib=math.ceil(memory_mib or DEFAULT_MEMORY_MIB),
            output_mib=math.ceil((conf.positive("ULIMITS[-f]") or 0) / 1024) or Limits().output_mib,
        ),
        Timing(
            stated=seconds is not None,
            factor=factor,
            extra_seconds=extra_seconds,
            margin=1.0,
            step_seconds=0.1,
            per_language=conf.text("TLUNIFIED") != "y",
        ),
    )


def _calibration(conf: Config) -> tuple[float, float]:
    """MOJ writes the setting before `* time`, so `10+1.5` is ten seconds and 1.5 times the slowest run."""
    terms = [parse_number(term) for term in conf.text(FACTOR, "1.35").split("+")]
    numbers = [term for term in terms if term is not None and term >= 0]
    if len(numbers) < len(terms) or not any(numbers):
        raise conf.invalid(FACTOR)
    return round(float(sum(numbers[:-1])) + CALIBRATION_SECONDS, 6), float(numbers[-1])


def language_settings(conf: Config, built: dict[str, LanguageSettings]) -> tuple[LanguageSettings, ...]:
    """Each language's time, added to what the package's scripts say of how it is built."""
    settings = dict(built)
    for code, languages in {"default": ("*",), **LANGUAGES}.items():
        if not any(re.search(rf"\[{code}[.\]]", key) for key in conf.values) and languages[0] not in built:
            continue
        override = conf.positive(f"TLOVERRIDE[{code}]") if code != "default" else None
        drift = float(conf.number(f"TLMOD[{code}.drift]") or conf.number("TLMOD[default.drift]") or 0)
        factor = conf.positive(f"TLMOD[{code}.mult]") or 1.0
        extra = float(conf.number(f"TLMOD[{code}.sum]") or 0)
        if "TLOVERRIDE[default]" in conf:
            factor, extra = 1.0, 0.0
        for language in languages:
            earlier = settings.get(language, LanguageSettings(language))
            settings[language] = replace(
                earlier,
                cpu_seconds=override + drift if override else earlier.cpu_seconds,
                time_factor=factor,
                extra_seconds=extra * factor + drift,
            )
    return tuple(one for one in settings.values() if one != LanguageSettings("*"))
