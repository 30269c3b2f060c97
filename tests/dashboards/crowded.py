"""A contest with long names, 150 teams and 13 problems, and each of its screens as a whole page."""

from urllib.parse import parse_qsl

from markupsafe import Markup

from mojlib.client import Client
from mojlib.client.direct import DirectTransport
from mojlib.contest.engine.context import Caller, User
from mojlib.dashboards.console import Console
from mojlib.dashboards.markup import TEMPLATES, render
from mojlib.dashboards.pages import PAGES
from mojlib.i18n import use_locale
from mojlib.rules.roles import role_of
from tests.dashboards.every_form import follow_links, set_the_scene, visitor_of
from tests.table import LOGINS, write_problem
from tests.three_days import configure, next_day, play

CONTEST = "Escola de Inverno da Maratona de Programação do Centro-Oeste, edição de aniversário"
TITLE = "Caminhos mínimos em grafos direcionados com pesos negativos"
NAMES = [
    "[Universidade Federal do Vale do Norte] Os Três Mosqueteiros da Programação Dinâmica",
    "Segmentation_fault_core_dumped_at_the_last_minute",
    "东南沿海理工大学附属实验中学信息学奥林匹克第一代表队",
    "Ants",
]


def fill(table, remote_url):
    admin = table.admin
    with Caller(table.contest, touches=["*"]).writing() as tx:
        for number, login in enumerate(LOGINS):
            tx.update("accounts", login, name=NAMES[number % 3])
        for number in range(4, 151):
            team = {"login": f"t{number}", "name": NAMES[number % 4], "guest": number % 9 == 0}
            tx.insert("accounts", **team, role="team", password_hash="", team_group="Divisão avançada")
    configure(table, name=CONTEST, manual_verdict=False)
    for scoring in ("points", "icpc"):
        next_day(table, f"Treino de grafos e programação dinâmica ({scoring})", scoring=scoring)
        play(table, (9, "t1", "A", "AC"), (9, "t2", "A", "WA", 33.5), (9, "t2", "B", "AC"))
    configure(table, manual_verdict=True)
    set_the_scene(table, remote_url)

    admin.edit_round(name="Dia 2: prova seletiva para a final latino-americana")
    packages = [write_problem(table.folder.parent / "more", f"{TITLE} {number}") for number in range(10)]
    admin.add_problems(packages)
    admin.add_round("Dia 3: simulado da final, com os problemas do ano passado", problems=packages[:1])
    admin.add_account("desk2.staff", NAMES[0])
    table.wait(100 * 60)
    for number, letter in enumerate("ABDGKMM"):
        for verdict in ("TLE", "AC"):
            table.chief.decide(table.run(verdict, f"t{1 + number % 5}", letter), verdict)
    table.run("WA", "t1", "M")
    table.t1.request_printout(text="print(42)")
    table.chief.set_matrix([{"verdict": "CE", "problem": admin.problems()[-1].id, "language": "python"}])


def find_screens(table):
    """(page, route) for each screen of each page, and for each kind of link to a screen."""
    found = {}
    for page in sorted(PAGES.values(), key=lambda page: page.name != "judge"):
        for route, html in follow_links(table, page, alike=1):
            params = dict(parse_qsl(route))
            if "data-address" not in html:
                found.setdefault((page.name == "team", params["tab"], *sorted(params)), (page.name, route))
        found[page.name] = page.name, ""  # for its header
    return [*found.values(), ("team", "tab=board&round=2")]


def draw(table, page, route, locale):
    login = visitor_of(page)
    user = User(login, NAMES[0], role_of(login), locale)
    client, console = Client(DirectTransport(table.contest, user)), Console(PAGES[page])
    console.receive({"route": route})
    drawn = console.changes(lambda name, arguments: client.transport.post(name, arguments).value())
    regions = {name: Markup(html) for name, [html] in drawn["regions"].items()}
    with use_locale(locale):
        return render("plain.html", page=PAGES[page], regions=regions, user=user, now=table.now)


def draw_all(table, screens, locale):
    pages = {f"{page}?{route}": draw(table, page, route, locale) for page, route in screens}
    with use_locale(locale):
        pages["login"] = render("login.html", me=table.public.overview(), login="", refusal=None)
        for guide in (TEMPLATES / "help").iterdir():
            pages[f"help/{guide.stem}"] = render("help.html", role=guide.stem)
    return pages
