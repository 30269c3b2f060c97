"""A contest with long names, 150 teams and 13 problems, and the way to each of its screens."""

from urllib.parse import parse_qsl

from mojlib.contest.engine.context import Caller
from mojlib.dashboards.pages import PAGES
from tests.dashboards.every_form import follow_links, set_the_scene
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
    with Caller(table.contest).writing() as tx:
        for number, login in enumerate(LOGINS):
            tx.update("accounts", login, name=NAMES[number % 3])
        for number in range(4, 151):
            team = {"login": f"t{number}", "name": NAMES[number % 4], "guest": number % 9 == 0}
            tx.insert("accounts", **team, role="team", password_hash="", team_group="Divisão avançada")
    configure(table, name=CONTEST, manual_verdict=False)
    for scoring in ("points", "icpc"):
        next_day(table, f"Treino de grafos e programação dinâmica ({scoring})", scoring=scoring)
        play(table, (9, "t1", "A", "AC"), (9, "t2", "A", "WA", 33.5), (9, "t2", "B", "AC"))
    unshared = write_problem(table.folder.parent / "unshared")  # so that practice may show its sources
    (unshared / "2.in").write_text("21 21\n")
    admin.add_problems([unshared])
    table.run("AC", "t2", admin.problems()[-1].letter)
    past = admin.overview().round.id
    configure(table, manual_verdict=True)
    set_the_scene(table, remote_url)
    admin.open_practice(past)
    admin.share_sources(past)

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
    """{page: routes}: each screen once, and each kind of link to it. Every page has one, for its header."""
    found, known = {}, set()
    for page in sorted(PAGES.values(), key=lambda page: page.name != "judge"):
        routes = found[page.name] = []
        for route, html in follow_links(table, page, alike=1):
            params = dict(parse_qsl(route))
            kind = page.name == "team", params["tab"], *sorted(params)
            if "data-address" not in html and (kind not in known or not routes):
                known.add(kind)
                routes.append(route)
    found["team"].append("tab=board&round=2")  # by points
    [shared] = table.t1.shared_sources()
    [accepted] = table.t1.accepted_runs(shared, table.t1.problems(shared)[-1].letter)
    found["team"].append(f"tab=accepted&id={accepted.id}")
    found["chief"] += [
        f"tab=agreement&part={part}" for part in ("judges", "pairs", "confusions", "trends", "report")
    ]
    found["admin"].append("tab=source_pair&left=1&right=2")
    return found
