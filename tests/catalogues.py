"""The messages in the source, and the catalogues that translate them.

python -m tests.catalogues    adds new messages to each catalogue, and drops those that are gone
"""

from pathlib import Path

from babel.messages import Catalog, extract, pofile

from mojlib.i18n import CATALOGUES, LOCALES

ROOT = Path(__file__).parents[1]
KEYWORDS = {"_": None, "N_": None, "worded": None, "ngettext": (1, 2), "Refused": (2,), "SandboxFailed": (2,)}
METHODS = {".py": "python", ".html": "jinja2.ext:babel_extract", ".typ": "jinja2.ext:babel_extract"}
TRANSLATED = [locale for locale in LOCALES if locale != "en"]


def messages_in_source() -> dict[str | tuple[str, str], str]:
    """Each with the first file that has it."""
    found = {}
    for folder in ("mojlib", "dashboards", "sandbox"):
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix in METHODS:
                for _, message, *_ in extract.extract_from_file(METHODS[path.suffix], path, KEYWORDS):
                    found.setdefault(message, str(path.relative_to(ROOT)))
    return found


def read_catalogue(locale: str) -> Catalog:
    with (CATALOGUES / f"{locale}.po").open("rb") as file:
        return pofile.read_po(file, locale)


def write_catalogue(locale: str, catalogue: Catalog) -> None:
    with (CATALOGUES / f"{locale}.po").open("wb") as file:
        file.write(
            f'msgid ""\nmsgstr ""\n"Language: {locale}\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n'
            f'"Plural-Forms: {catalogue.plural_forms}\\n"\n\n'.encode()
        )
        for message in catalogue:
            message.flags.clear()
        pofile.write_po(file, catalogue, width=0, omit_header=True, include_lineno=False)


def update(locale: str, messages) -> Catalog:
    old, new = read_catalogue(locale), Catalog(locale)
    for message, path in messages.items():
        kept = old.get(message)
        new.add(message, kept.string if kept and kept.id == message else None, [(path, None)])
    write_catalogue(locale, new)
    return new


if __name__ == "__main__":
    in_source = messages_in_source()
    for each in TRANSLATED:
        missing = [
            message for message in update(each, in_source) if message.id and not any(message.string or "")
        ]
        print(f"{each}: {len(missing)} of {len(in_source)} still to translate")
