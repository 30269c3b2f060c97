"""What the columns of a roster mean, by their headings in English, Portuguese and Chinese."""

import re
from dataclasses import dataclass

from mojlib.formats.tables.table import TableRow, find_header, folded, places_of

SPELLINGS = {  # where a table has several for one field, the earliest is taken
    "login": (
        *("login", "username", "user", "account", "handle", "usuário", "账号", "用户名"),
        *("team login", "login do time", "login da equipe", "nome de usuário", "conta"),
        *("帐号", "账户", "登录名", "登录账号", "队伍账号"),
        *("id", "team id", "student id", "matrícula", "编号", "选手编号", "考号", "准考证号", "学号"),
        *("user id", "id do time", "id da equipe", "队伍编号", "队号"),
    ),
    "name": (
        *("name", "full name", "team name", "team"),
        *("nome", "nome completo", "nome da equipe", "equipe", "time"),
        *("姓名", "选手姓名", "队名", "名字", "名称"),
        *("display name", "team's name", "name of the team", "student name"),
        *("nome do time", "nome de time", "nome time", "nome equipe", "nome do aluno", "nome do competidor"),
        *("队伍名称", "队伍名", "队伍", "团队名称", "中文队名", "学生姓名", "考生姓名"),
    ),
    "password": (
        "password",
        "senha",
        "密码",
        "pass",
        "pwd",
        "initial password",
        "senha inicial",
        "初始密码",
        "登录密码",
    ),
    "guest": ("guest", "convidado", "打星", "是否打星"),
    "group": ("group", "grupo", "turma", "分组", "组别", "division", "category", "divisão", "categoria"),
    "role": ("role", "type", "account type", "papel", "função", "perfil", "tipo", "角色", "类型"),
    "seat": (
        "seat",
        "desk",
        "table",
        "location",
        "mesa",
        "assento",
        "lugar",
        "座位",
        "座位号",
        "机位",
        "机位号",
    ),
    "institution": (
        *(
            "institution",
            "university",
            "school",
            "affiliation",
            "organization",
            "organisation",
            "organization id",
        ),
        *("instituição", "universidade", "faculdade", "escola", "学校", "学校名称", "院校", "单位"),
    ),
}
MEMBERS = re.compile(  # one column for them all, or one for each
    r"(nomed[oe]s?)?(team)?(member|contestant|integrante|membro|competidor|participante|队员|成员)"
    r"(s|es)?(\d|[一二三四])?(name|姓名)?(dotime|daequipe)?"
)
REMARK = re.compile(r"[(（].*[)）]")  # as in "Login (required)"


@dataclass(frozen=True)
class RosterColumn:
    heading: str
    field: str  # one of `SPELLINGS`, or "members"; empty for any other


def header_of(rows: list[TableRow], required: list[str]) -> tuple[list[RosterColumn], list[TableRow]] | None:
    """The columns that the first row with all the required fields names, and the rows below it."""
    found = find_header(rows, lambda row: {column.field for column in columns_named(row)} >= set(required))
    return found and (columns_named(found[0]), found[1])


def columns_named(row: TableRow) -> list[RosterColumn]:
    bare = [REMARK.sub("", cell) for cell in row.cells]
    fields = {place: "members" for place, heading in enumerate(bare) if MEMBERS.fullmatch(folded(heading))}
    fields |= {place: field for field, place in places_of(bare, SPELLINGS).items()}
    return [RosterColumn(heading, fields.get(place, "")) for place, heading in enumerate(row.cells)]
