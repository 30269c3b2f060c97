"""The wall's slides, its pages of the board, and where it goes next as it rotates."""

from mojlib.dashboards.console import Params, Views
from mojlib.dashboards.pages import WALL, Page, Screen

BOARD_PAGE = 10  # teams
BOARD_TEAMS = 60
DASHBOARD = "dashboards/"  # before its name, as a slide's


def _page(params: Params) -> int:
    return int(params["page"]) if params["page"].isdecimal() else 0


def board_rows(params: Params) -> slice:
    return slice(_page(params) * BOARD_PAGE, (_page(params) + 1) * BOARD_PAGE)


def slides(view: Views, page: Page) -> list[Screen]:
    """The notebook's own and, on the contest's wall, the organisers' dashboards."""
    dashboards = view.dashboards() if page.name == WALL.name else []
    return [screen for screen in page.screens if screen.title] + [
        Screen(DASHBOARD + each.name, each.title) for each in dashboards if each.on_wall
    ]


def following(view: Views, params: Params, names: list[str]) -> str:
    """The address of the board's next page, or else of the next slide that has something to show.

    After the last slide comes the next live contest.
    """
    current, me = params["tab"], view.overview(round=params["round"])
    round_id = params["round"] and me.round.id  # the one that was asked for may have closed since
    if current == "wall_board":
        page = _page(params) + 1
        if page * BOARD_PAGE < min(
            len(view.board(round=round_id, public=True, ghosts=False).rows), BOARD_TEAMS
        ):
            return params.changed(page=page)
    contents = {"wall_board": view.wall_problems, "wall_readiness": view.wall_readiness}
    after = names.index(current) + 1 if current in names else 0
    shown = (
        name
        for name in names[after:] + names[:after]
        if name not in contents or contents[name](round=round_id)
    )
    tab = next(shown, current)
    contests = [each.id for each in me.live if not each.homework]
    if tab not in names[after:] and contests[1:] and me.round.id in contests:
        round_id = contests[(contests.index(me.round.id) + 1) % len(contests)]
    return params.changed(tab=tab, page="", round=round_id)
