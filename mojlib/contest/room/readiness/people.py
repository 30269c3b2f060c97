"""Whether judges and teams have been through the motions. A check that does not apply gives None."""

from collections import Counter
from itertools import chain, combinations

from mojlib.contest.engine.arguments import Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entry import teams_in
from mojlib.contest.engine.lookups import current_round, find_round, find_run, logins_of, voters
from mojlib.contest.engine.operations import command
from mojlib.contest.people.membership import everyone, members_by_team
from mojlib.contest.room.readiness.lines import Line, Scope, Status, listing, roll_call
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.i18n import _
from mojlib.rules.roles import JURY, Role, role_of

REHEARSED_VOTES = """
    SELECT review_id, judge, voted_at FROM votes
    JOIN reviews r ON r.id = review_id JOIN submissions s ON s.id = r.submission_id WHERE s.round_id IN ?
"""


@command(JURY)
def note_opened(tx: Tx, submission: Id) -> None:
    """Record that you have had a graded run's log and source before you. The review screen does this itself."""
    run, judge = find_run(tx, submission), tx.user.login
    own = find_round(tx, run.round_id)
    round_id = (own if own.state == "live" and not own.homework else current_round(tx)).id
    noted = tx.row("SELECT * FROM openings WHERE round_id = ? AND judge = ?", round_id, judge)
    if not noted and run.result_digest:
        tx.insert("openings", round_id=round_id, judge=judge, opened_at=tx.now)


def _judges(tx: Tx) -> list[str]:
    """Those who are expected to vote: the plain judges and, while they are too few for N, the ranks above."""
    judges = logins_of(tx, Role.JUDGE)
    for role in (Role.CHIEF, Role.ADMIN):
        if len(judges) < tx.settings.quorum:
            judges += logins_of(tx, role)
    return judges


def judges_present(tx: Tx, scope: Scope) -> Line | None:
    if not scope.round.settings.manual_verdict:
        return None
    judges, here = _judges(tx), [login for login in voters(tx) if tx.contest.present[login]]
    evidence = _("N is {quorum}. With a page open: {names}.").format(
        quorum=tx.settings.quorum, names=listing(here) or _("nobody")
    )
    away = [login for login in judges if login not in here]
    if sum(role_of(login) is not Role.ADMIN or login in judges for login in here) < tx.settings.quorum:
        return Line(Status.FAIL, evidence, _("Have more judges open their panel, or lower N."), missing=away)
    if all(role_of(login) is Role.JUDGE for login in here):
        return Line(Status.WARN, evidence, _("Have the chief open the panel, or conflicts will wait."))
    return Line(Status.PASS, evidence)


def rehearsal(tx: Tx, scope: Scope) -> Line | None:
    if scope.rehearsals or scope.current.warmup or scope.current.homework:
        return None
    return Line(
        Status.WARN,
        _("No round has been played yet, so no team has submitted and no judge has voted."),
        _("Hold a warm-up first, if there is time."),
    )


def judges_opened(tx: Tx, scope: Scope) -> Line | None:
    if not (scope.round.settings.manual_verdict and scope.rehearsals):
        return None
    query = "SELECT judge, max(opened_at) FROM openings WHERE round_id IN ? GROUP BY judge"
    opened = tx.tuples(query, scope.rehearsals)
    return roll_call(_judges(tx), opened, _("Have each of them open a graded run."))


def judges_voted(tx: Tx, scope: Scope) -> Line | None:
    if not (scope.round.settings.manual_verdict and scope.rehearsals):
        return None
    voted = tx.tuples(
        f"SELECT judge, max(voted_at) FROM ({REHEARSED_VOTES}) GROUP BY judge", scope.rehearsals
    )
    return roll_call(_judges(tx), voted, _("Have each of them claim a warm-up run and vote on it."))


def judges_paired(tx: Tx, scope: Scope) -> Line | None:
    if not (scope.round.settings.manual_verdict and scope.rehearsals and tx.settings.quorum > 1):
        return None
    met = tx.tuples(
        f"""
        WITH cast_votes AS ({REHEARSED_VOTES})
        SELECT a.judge || ' + ' || b.judge, max(greatest(a.voted_at, b.voted_at))
        FROM cast_votes a JOIN cast_votes b ON a.review_id = b.review_id AND a.judge < b.judge
        GROUP BY a.judge, b.judge
        """,
        scope.rehearsals,
    )
    pairs = [" + ".join(pair) for pair in combinations(sorted(_judges(tx)), 2)]
    return roll_call(
        pairs, met, _("Have each pair vote on the same warm-up run. The jury may submit one itself.")
    )


def teams_logged_in(tx: Tx, scope: Scope) -> Line | None:
    """A login with a password that has since been reset proves nothing."""
    if not (teams := teams_in(tx, scope.round)):
        return Line(Status.FAIL, _("There are no teams."), _("Import a roster."))
    resets = "SELECT unnest(details->>'$.logins[*]') AS login, logged_at FROM events WHERE kind = 'passwords_reset'"
    reset_at = dict(tx.tuples(f"SELECT login, max(logged_at) FROM ({resets}) GROUP BY login"))
    logins = tx.tuples("SELECT login, last_login_at FROM accounts WHERE last_login_at IS NOT NULL")
    valid = [(login, at) for login, at in logins if at >= reset_at.get(login, at)]
    return roll_call(teams, valid, _("Check their slips and machines, or remove teams that did not come."))


def line_ups(tx: Tx, scope: Scope) -> Line | None:
    """Only where the roster has members or seats."""
    teams = teams_in(tx, scope.round)
    seats = dict(tx.tuples("SELECT login, seat FROM accounts WHERE seat != ''"))
    members, people = members_by_team(tx, scope.round), everyone(tx)
    if not seats and not any(person.team for person in people):
        return None
    entered = {member.id for login in teams for member in members.get(login, [])}
    elsewhere = {person.own_login for person in people if person.team and person.id in entered}
    playing = [login for login in teams if login in members or login not in elsewhere]
    sharing = Counter(seats[login].casefold() for login in playing if login in seats)
    faults = {
        _("With no member: {names}."): [login for login in playing if login not in members],
        _("Sharing a seat: {names}."): [
            login for login in playing if sharing[seats.get(login, "").casefold()] > 1
        ],
    }
    if found := [sentence.format(names=listing(logins)) for sentence, logins in faults.items() if logins]:
        missing = sorted(set(chain(*faults.values())))
        return Line(Status.WARN, " ".join(found), _("Look under People and Accounts."), missing=missing)
    return Line(
        Status.PASS, _("People: {people}. Teams: {teams}.").format(people=len(entered), teams=len(playing))
    )


def teams_accepted(tx: Tx, scope: Scope) -> Line | None:
    """Only an accept in a language that is still allowed counts."""
    if not scope.rehearsals:
        return None
    teams = teams_in(tx, scope.round)
    accepts = tx.rows(
        "SELECT login, language, max(submitted_at) AS at FROM submissions WHERE verdict = 'AC' "
        "AND round_id IN ? AND language IN ? AND login IN (SELECT unnest(?)) GROUP BY ALL ORDER BY 3",
        *(scope.rehearsals, list(scope.round.settings.languages), teams),
    )
    counts = [
        f"{LANGUAGES[language].name} ({sum(each.language == language for each in accepts)})"
        for language in scope.round.settings.languages
        if language in LANGUAGES
    ]
    return roll_call(
        teams,
        [(each.login, each.at) for each in accepts],
        _("Help them to solve a warm-up problem, or remove teams that did not come."),
        _("By language: {counts}.").format(counts=", ".join(counts)),
    )
