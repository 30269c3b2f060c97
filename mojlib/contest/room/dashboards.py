"""The organisers' own dashboards, for the menu and the wall, and their failures."""

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.operations import view
from mojlib.i18n import _
from mojlib.record import Struct
from mojlib.rules.dashboards import MAX_SECONDS, PANELS, Failure
from mojlib.rules.roles import CHIEFS, MEMBERS, Role


class ListedDashboard(Struct):
    name: str
    title: str
    on_wall: bool


class DashboardFailure(Struct):
    name: str
    replaced: bool
    roles: list[Role]
    error: str
    traceback: str


@view(MEMBERS, follows=["dashboards"], shared=True)
def dashboards(tx: Tx) -> list[ListedDashboard]:
    """Those that you may open, each at `/contest/dashboards/NAME/`.

    They are `on_wall` for a screen alone, since under a jury login they could project what is secret.
    One that fails leaves the wall for a while.
    """
    role = tx.user.role
    return [
        ListedDashboard(
            name=each.name,
            title=each.listing.title,
            on_wall=role is Role.SCREEN and each.listing.on_wall and not each.is_avoided_by(role),
        )
        for each in tx.contest.dashboards.found.values()
        if role in each.listing.roles and each.name not in PANELS
    ]


@view(CHIEFS, follows=["dashboards"], shared=True)
def dashboard_failures(tx: Tx) -> list[DashboardFailure]:
    """The notebooks that failed for some `roles`, and whether the stock panel has `replaced` each.

    An `error` may quote what the notebook read, so one that an admin met is told to admins alone.
    """
    found, is_admin = [], tx.user.role is Role.ADMIN
    for each in tx.contest.dashboards.found.values():
        if each.fault or each.failures:
            told = (failure for role, failure in each.failures.items() if is_admin or role is not Role.ADMIN)
            failure = each.fault or next(told, None)
            found.append(
                DashboardFailure(
                    name=each.name,
                    replaced=each.name in PANELS,
                    roles=sorted(each.failures),
                    error=_explain(failure) if failure else _("An admin can see why."),
                    traceback=failure.traceback if failure else "",
                )
            )
    return found


def _explain(failure: Failure) -> str:
    sentences = {
        "unreadable": _("It cannot be read as a notebook ({error}). Save it again from JupyterLab."),
        "metadata": _("Write its metadata like this: {example}. The roles are {roles}."),
        "raised": _("Cell {cell}: {error}") if failure.cell else "{error}",
        "died": _("Its kernel died."),
        "slow": _("It was still running after {seconds} s."),
        "empty": _("It shows nothing. End a cell with the widget to show."),
    }
    return sentences[failure.how].format(
        error=failure.error,
        cell=failure.cell,
        seconds=MAX_SECONDS,
        example='"mojlib": {"title": "The race", "roles": ["screen"]}',
        roles=", ".join(sorted(MEMBERS)),
    )
