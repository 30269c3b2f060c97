import io

import pytest
import xlsxwriter

from mojlib import Refused
from mojlib.formats.tables.roster import MAX_PEOPLE, Person, credentials_csv, read_roster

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
    assert read_roster(text.encode()) == [Person("t1", "Ants", "pw", True, "Juniors"), Person("t2", "Bees")]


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
