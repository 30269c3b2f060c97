import io

import pytest
import xlsxwriter

from mojlib import Refused
from mojlib.formats.tables.roster import MAX_PEOPLE, Person, credentials_csv, parse_roster, read_roster

CHINESE = [("007", "张伟"), ("008", "张伟"), ("HL-001", "李小龙"), ("chief.cjudge", "王老师")]
PORTUGUESE = [("007", "João Conceição"), ("008", "João Conceição"), ("ufrj01", "Açaí, Pão & Café")]


def as_text(rows, separator=",", ending="\n"):
    return "".join(
        separator.join(f'"{cell}"' if separator in cell else cell for cell in row) + ending for row in rows
    )


def as_xlsx(rows):
    with xlsxwriter.Workbook(saved := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for line, row in enumerate(rows):
            sheet.write_row(line, 0, row)
    return saved.getvalue()


def read(data):
    return [(person.login, person.name) for person in read_roster(data)]


@pytest.mark.parametrize(
    ("people", "header", "title", "encodings"),
    [
        (CHINESE, ("考号", "姓名"), "第一场 模拟", ["gbk", "utf-8", "utf-8-sig", "utf-16"]),
        (PORTUGUESE, ("Usuário", "Nome"), "Inscrições da maratona", ["cp1252", "utf-8-sig", "utf-16"]),
    ],
)
def test_however_it_was_saved_it_gives_the_same_people(people, header, title, encodings):
    for above in ([], [header], [(title,)], [(title, ""), ("", ""), header]):
        rows = [*above, *people, ("", "")]
        assert read(as_xlsx(rows)) == people
        for encoding in encodings:
            for separator, ending in [(",", "\n"), (";", "\r\n"), ("\t", "\r\n")]:
                assert read(as_text(rows, separator, ending).encode(encoding)) == people, (
                    encoding,
                    separator,
                )


def test_columns_are_found_by_their_names_in_any_order():
    text = "Email;GUEST;Team Name;Group; Login ;Password\na@example.org;Sim;Ants;Juniors;t1;pw\n;;Bees;;t2;\n"
    assert read_roster(text.encode()) == [
        Person("t1", "Ants", "pw", True, "Juniors", others=(("Email", "a@example.org"),)),
        Person("t2", "Bees"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Login do time;Nome do time (sem acentos);Integrantes;Mesa;Escola;Camiseta\nt1;Ants;P, Q;4;U;M\nTotal;1\n",
        "账号,队伍名称,队员1,队员2,座位号,学校,Camiseta\nt1,Ants,P,Q,4,U,M\n合计,1 队\n",
        "User,Team,Member 1 name,Member 2 name,Seat,University,Camiseta\nt1,Ants,P,Q,4,U,M\n,Total: 1 team\n",
    ],
)
def test_every_column_is_returned_and_a_total_is_no_team(text):
    roster = parse_roster(text.encode("utf-8-sig"))
    rest = {"members": ("P", "Q"), "seat": "4", "institution": "U", "others": (("Camiseta", "M"),)}
    assert roster.people == [Person("t1", "Ants", **rest)]
    assert [row.line for row in roster.left_out] == [3]


def test_a_total_is_found_under_the_logins_wherever_they_are():
    assert read(b"name,login\nAnts,t1\n1,Total\n") == [("t1", "Ants")]


def test_teams_that_only_look_like_totals_or_headings_stay():
    assert read(b"t1,School\ntotal,Total Recall\nsum1,42\n") == [
        ("t1", "School"),
        ("total", "Total Recall"),
        ("sum1", "42"),
    ]
    assert read(b"login,name,type\nt1,Ants,onsite\n") == [("t1", "Ants")]


@pytest.mark.parametrize(
    "text",
    [
        "accounts\t1\nteam\tAnts, Inc\tteam007\tp1\t10.0.0.7\njudge\tJ\tj\tp2\nanalyst\tA\ta\tp3\nballoon\tB\tb\tp4\n",
        "- id: x\n  username: team007\n  password: p1\n  type: team\n  name: Ants, Inc\n"
        "- username: j\n  password: p2\n  type: jury\n  name: J\n"
        "- username: b\n  password: p4\n  type: staff\n  name: B\n",
    ],
    ids=["tsv", "yaml"],
)
def test_the_accounts_of_the_icpc_and_domjudge_keep_their_roles_and_passwords(text):
    assert [(each.login, each.name, each.password) for each in read_roster(text.encode())] == [
        ("team007", "Ants, Inc", "p1"),
        ("j.judge", "J", "p2"),
        ("b.staff", "B", "p4"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "File_Version\t2\n7\t9001\t3\tAnts\tU\tU\tBRA\tINST-1\n",
        "teams\t1\r\n7\t\t3\tAnts\tU\r\n",
        '[{"id": "7", "group_ids": ["3"], "name": "Ants", "organization_id": "U", "location": {"description": "4"}}]',
    ],
)
def test_their_teams_get_the_logins_that_their_accounts_have(text):
    [team] = read_roster(text.encode())
    assert (team.login, team.name, team.institution) == ("team007", "Ants", "U")


def test_names_may_be_left_out():
    assert read(b"Login\nt1\nt2\n") == read(b"t1\nt2\n") == [("t1", "t1"), ("t2", "t2")]
    assert read_roster(b"password,login\npw,t1\n") == [Person("t1", "t1", "pw")]


def test_padding_from_an_export_is_no_part_of_a_name():
    assert read("login,name\nt1,João  da Conceição\0\n".encode()) == [("t1", "João da Conceição")]


def test_a_number_in_a_spreadsheet_is_a_login_without_decimals():
    assert read(as_xlsx([("id", "name"), (20270001, "Ants")])) == [("20270001", "Ants")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("login,name\nt1,Ants\n\nT1,Bees\n", "Line 4: the login T1 is on line 2 too"),
        ("login,name\nt1,Ants\n,Bees\n", "Line 3: “” is not a login"),
        ("t1,Ants\nt 2,Bees\n", "Line 2: “t 2” is not a login"),
        ("login,name\nt1,Ants, Bees\n", "Line 2 has more cells"),
        ("login,name,guest\nt1,Ants,perhaps\n", "Line 2: write yes or no"),
        ("Teams\nt1,Ants\n", "Line 1: Teams could be a title or a login"),
        ("login,name\n", "names nobody"),
        ("code,name\nt1,Ants\n", "Line 1 looks like a header, but has no column “login”"),
        ("Day 1\nlogin,student\nt1,Ants\n", "Line 2 looks like a header, but has no column “name”"),
        ("Kennung;Mannschaft\nt1;Ants\n", "Line 1 looks like a header, but “Kennung”"),
        ("kennung;mannschaft\nt1;Ants\nt2;Bees\n", "Line 1 looks like a header"),
        ("Codigo;Pessoa\nants;Ants\n", "Line 1 looks like a header"),
        ("File_Version\t1\n7\tJuniors\n", "lists no teams"),
        ("accounts\t1\njudge\tJ\tj\tpw\ncoach\tBees\tt2\tpw\n", "Line 3: “coach” is not a role"),
        ('[{"id": "1", ', "cannot be read"),
        ("", "names nobody"),
        ("PK\x03\x04 cut short", "not a table"),
        ("".join(f"t{number},x\n" for number in range(MAX_PEOPLE + 1)), "up to 5000 rows"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(Refused, match=message):
        read_roster(text.encode())


def test_credentials_stay_text_in_a_spreadsheet():
    assert credentials_csv([Person("007", "=1+1", "pw")]) == "login,name,password\r\n007,'=1+1,pw\r\n"
