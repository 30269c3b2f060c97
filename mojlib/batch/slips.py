"""The slips that cost a player a task's points by the rules, and the sentence that explains each."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mojlib.i18n import N_, _

SENTENCES = {
    "absent": N_("There is no folder for this player."),
    "no_source": N_("Nothing was handed in: there is no {wanted}."),
    "wrong_case": N_("Found {found}, but it must be {wanted}: capital and small letters differ."),
    "extra_ending": N_("Found {found}, but it must be {wanted}: the name has an extra ending."),
    "flat_layout": N_("Found {found}, but it must be {wanted}: each task needs a folder of its own."),
    "wrong_folder": N_("Found {found}, but it must be {wanted}: it is in the wrong folder."),
    "wrong_name": N_("Found {found}, but it must be {wanted}: the name is wrong."),
    "link": N_("{found} is a link to a file outside the player's folder, and is not followed."),
    "unreadable": N_("{found} cannot be read. Correct its permissions, and grade again."),
    "too_large": N_("{found} has {kib} KB, but a source may have up to {most} KB."),
    "pragma": N_(
        "Line {line} has {text}. NOI's rule: a source may not change the compiler's options "
        "with an optimize or target pragma or attribute."
    ),
    "wrong_input": N_("The program reads {found}, but it must read {wanted}."),
    "wrong_output": N_("The program writes to {found}, but it must write to {wanted}."),
    "layout": N_("The values are right on some tests, but the spaces or line breaks are not."),
    "exit_code": N_("The program ends with exit code {code}, but it must end with 0."),
    "empty": N_("The source is empty."),
    "compile_error": N_("It does not compile: {error}"),
    "failed": N_("No test earned points ({verdicts}). Test {test}: {message}"),
    "judge_error": N_("It could not be graded, which is not the player's fault: {message}"),
    "two_sources": N_("{found} was graded, and {other} was not."),
    "replaced": N_("{found} was put in by the teacher: “{reason}”."),
    "corrected": N_("The teacher changed the score from {was} to {score}: “{reason}”."),
    "lapsed": N_("The teacher's score no longer applies, since the work or its result has changed."),
    "declared_memory": N_(
        "It declares {mib} MiB, over the limit of {most} MiB. Only what it touches counts here, "
        "but a judge that limits address space would give it zero."
    ),
}


@dataclass(frozen=True)
class Slip:
    """Kept as a code and values, so that it is shown in each reader's language."""

    code: str
    values: Mapping[str, object] = field(default_factory=dict)

    def __str__(self) -> str:
        return _(SENTENCES[self.code]).format(**self.values)
