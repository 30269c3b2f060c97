"""Statements, which a Kattis package has in Markdown or in its own kind of LaTeX, one for each language."""

import base64
import re
from pathlib import PurePath

from mojlib.formats.packages.export.contents import Contents, plain_name
from mojlib.grading.problem import Statement

INLINE_PICTURE = re.compile(r'data:image/(png|jpeg);base64,([^"]*)')
KATTIS_PICTURES = (".png", ".jpg", ".jpeg")


def by_language(statements: tuple[Statement, ...]) -> dict[str, Statement]:
    """The best to show of each."""
    found: dict[str, Statement] = {}
    for statement in statements:
        code = re.match(r"[a-z]{2,3}(?![a-z])", statement.language.lower())
        found.setdefault(code[0] if code else "en", statement)
    return found


def written(statement: Statement, stem: str) -> Contents:
    """Under `statement/` or `solution/`, with its pictures."""
    from mojlib.formats.statements.statement import to_html

    suffix, path = PurePath(statement.file.name).suffix.lower(), statement.file.path
    if suffix == ".pdf":
        return {f"{stem}.pdf": path, f"{stem}.md": f"[{stem}.pdf]({stem}.pdf)\n".encode()}
    assets: Contents = {asset.name: asset.path for asset in statement.assets}
    plain = all(part == plain_name(part) for name in assets for part in name.split("/"))
    if suffix == ".md" and plain and all(name.endswith(KATTIS_PICTURES) for name in assets):
        return assets | {f"{stem}.md": path}
    if suffix == ".tex" and plain and b"\\problemname" in path.read_bytes():
        return assets | {f"{stem}.tex": path}

    pictures = Contents()

    def as_file(picture: re.Match[str]) -> str:
        name = f"{stem}.{len(pictures) + 1}.{picture[1]}"
        pictures[name] = base64.b64decode(picture[2])
        return name

    markup = INLINE_PICTURE.sub(as_file, to_html(statement))
    return pictures | {f"{stem}.md": f"{markup}\n".encode()}
