import csv
import io
import zipfile
from fractions import Fraction

import pytest
from python_calamine import CalamineWorkbook

from mojlib.formats.tables.sheets import to_csv, to_xlsx
from mojlib.formats.tables.table import read_rows


def read_back(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_ordinary_cells_are_written_as_they_are():
    rows = [
        ["rank", "id", "total"],
        [1, "HL-001", Fraction(75, 2)],
        [None, "12", Fraction(100)],
        [3, "a,b", -2.0],
    ]
    assert to_csv(rows) == b'rank,id,total\r\n1,HL-001,37.5\r\n,12,100\r\n3,"a,b",-2\r\n'


def test_chinese_gets_the_mark_that_excel_needs():
    assert to_csv([["name"], ["张三"]]) == "\ufeffname\r\n张三\r\n".encode()


@pytest.mark.parametrize("text", ["007", "3-1", "1E5", "202601010001", "Mar-01", "1.10"])
def test_text_that_looks_like_a_value_is_guarded_and_reads_back(text):
    data = to_csv([["id", "name"], [text, "x"]])
    assert read_back(data)[1] == [f"{text}\t", "x"]
    assert read_rows(data, 10)[1].cells == (text, "x")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_a_formula_stays_text(text):
    assert read_back(to_csv([[text]])) == [[f"'{text}"]]
    book = to_xlsx({"a": [["name"], [text]]})
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(book)).read("xl/worksheets/sheet1.xml")
    assert read_rows(book, 10)[1].cells == (text,)


def test_a_workbook_keeps_types_and_takes_any_title():
    rows = [["id", "total"], ["007", Fraction(100, 3)]]
    book = CalamineWorkbook.from_filelike(io.BytesIO(to_xlsx({"a/b": rows, "A:B": rows, "长" * 40: rows})))
    assert book.sheet_names == ["a b", "A B (2)", "长" * 31]
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python() == [
        ["id", "total"],
        ["007", 33.333333],
    ]


@pytest.mark.parametrize("text", ["<r><t>a</t></r>", "<r>&</r>", "<b>&amp;"])
def test_markup_stays_text(text):
    assert read_rows(to_xlsx({"a": [["name"], [text]]}), 10)[1].cells == (text,)
