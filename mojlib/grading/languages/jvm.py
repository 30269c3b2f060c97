"""The two names that the JVM's tools insist on: a source file's, and the main class's."""

import re
import struct
from collections.abc import Iterator, Mapping

COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
LITERAL = r'""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?' + r"|'(?:\\.|[^'\\\n])*+'?"  # `*+` keeps no way back
MODIFIER = r"[a-z-]+\s+|@[\w.]+(?:\([^()]{0,200}\)\s*|\s+)"
BRACE_OR_PUBLIC_TYPE = (
    rf"[{{}}]|\bpublic\s+(?:{MODIFIER}){{0,3}}?(?:class|interface|enum|record)\s+([\w$]{{1,60}})"
)
TYPE = r"\b(?:class|interface|enum|record|object)\s+([\w$]+)"

PUBLIC_STATIC = 0x9
UTF8, LONG, DOUBLE = 1, 5, 6
CONSTANT_BYTES = {5: 8, 6: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}  # the other kinds take 4
MAIN_SIGNATURES = (b"([Ljava/lang/String;)V", b"()V")  # the second is enough from Java 25 on


def code_of(source: str) -> str:
    """Without its comments and literals."""
    return re.sub(f"{COMMENT}|{LITERAL}", " ", source, flags=re.DOTALL)


def public_class(source: str) -> str | None:
    depth = 0
    for found in re.finditer(BRACE_OR_PUBLIC_TYPE, code_of(source)):
        if found[1] and depth == 0:
            return found[1]
        depth += {"{": 1, "}": -1}.get(found[0], 0)
    return None


def _members(class_file: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """The access flags, name and signature of each field and method."""
    offset = 8

    def take(layout: str) -> tuple[int, ...]:
        nonlocal offset
        offset += struct.calcsize(layout)
        return struct.unpack_from(layout, class_file, offset - struct.calcsize(layout))

    texts, index, (count,) = {}, 1, take(">H")
    while index < count:
        (kind,) = take(">B")
        size = take(">H")[0] if kind == UTF8 else CONSTANT_BYTES.get(kind, 4)
        texts[index] = class_file[offset : offset + size]
        offset += size
        index += 2 if kind in (LONG, DOUBLE) else 1
    take(f">{2 * take('>4H')[3]}x")  # the interfaces
    for _table in ("fields", "methods"):
        for _member in range(take(">H")[0]):
            access, name, signature, attributes = take(">4H")
            for _attribute in range(attributes):
                take(f">{take('>HI')[1]}x")
            yield access, texts[name], texts[signature]


def main_class(files: Mapping[str, bytes], preferred: str, source: str) -> str | None:
    """Of the classes with a `main`: the one called `preferred`, else `Main`, else the first outermost."""
    declared = list(dict.fromkeys(re.findall(TYPE, code_of(source))))
    places = {name: place for place, name in enumerate(declared)}
    candidates = []
    for path, content in files.items():
        name = path.removesuffix(".class").replace("/", ".")
        short_name = name.rpartition(".")[2]
        rank = (
            short_name.lower() not in (preferred.lower(), f"{preferred.lower()}kt"),
            short_name != "Main",
            name.count("$"),
            places.get(short_name, len(places)),
        )
        for access, member, signature in _members(content):
            if member == b"main" and signature in MAIN_SIGNATURES:
                form = (access & PUBLIC_STATIC != PUBLIC_STATIC, MAIN_SIGNATURES.index(signature))
                candidates.append((form, rank, name))
    return min(candidates)[-1] if candidates else None
