"""Bytes to text, for everything that people save or type.

chardet tells the encoding. A few words are too little for it to tell GBK from Windows-1252, so what is known
of the text narrows its choice.
"""

import codecs
import re
from collections.abc import Sequence
from itertools import islice

BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
CHINESE, WESTERN = "gb18030", "cp1252"
MARKED = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")  # by a byte order mark, or by their zeros
UNICODE = ("utf-8", *MARKED)
ENCODINGS = (*UNICODE, CHINESE, WESTERN)
LETTERS = {CHINESE: "[\u3000-\u9fff\uff00-\uffef]", WESTERN: "[À-ÖØ-öø-ÿ]"}
SAMPLE_BYTES, SAMPLE_WORDS = 1 << 18, 2000
FOREIGN_WORD = rb"[A-Za-z]{0,12}(?:[\x80-\xff][@-~]{0,12})++"
FALSE_BACKSLASH = rb'[\x81-\xfe]\\["\r\n]'  # the second half of a GBK character, where no escape makes sense
WESTERN_WORD = (  # it ends in an accent, which would be half of a GBK character; or it has -ção or -ções
    rb'(?<![\x80-\xff])[A-Za-z]{2}[\xc0-\xff](?:[\n-?]|\\[nt"])|[A-Za-z](?:\xc7[\xc3\xd5][OE]|\xe7[\xe3\xf5][oe])'
)


def is_ascii(data: bytes) -> bool:
    """Then there is nothing to tell, and loading chardet would only slow the start of a command."""
    return data.isascii() and b"\0" not in data


def encoding_of(data: bytes, among: Sequence[str] = ENCODINGS) -> str:
    """The last candidate is taken if the text is too short to speak for any."""
    if is_ascii(data):
        return "utf-8"
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=among, no_match_encoding=among[-1], compat_names=False
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes, among: Sequence[str] = ENCODINGS) -> str:
    return data.decode(encoding_of(data, among), "replace")


def unmarked(data: bytes) -> bytes:
    """With no byte order mark, and in UTF-8 if it had that of UTF-16."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def decode_source(source: bytes, known: str = "") -> str:
    return decode(source, source_encodings(source, known))


def likely_encodings(data: bytes, known: str) -> tuple[str, ...]:
    """Given a text that is on the same subject, or in the same language."""
    return _by_shared_words(data, known) or _by_script(known)


def source_encodings(source: bytes, known: str) -> tuple[str, ...]:
    """The same for a program, whose English would drown a short comment. So its other words count as known."""
    if is_ascii(source):
        return UNICODE
    if shared := _by_shared_words(source, known):
        return shared
    if re.search(WESTERN_WORD, source):
        return (*UNICODE, WESTERN)
    if re.search(LETTERS[CHINESE], known) or re.search(FALSE_BACKSLASH, source):
        return (*UNICODE, CHINESE)
    words = re.findall(FOREIGN_WORD, source[:SAMPLE_BYTES])
    return _by_script(known + decode(b"\n".join([*words, b""])))


def _by_script(known: str) -> tuple[str, ...]:
    legacy = [encoding for encoding, letters in LETTERS.items() if re.search(letters, known)]
    return (*UNICODE, *(legacy or LETTERS))


def _by_shared_words(data: bytes, known: str) -> tuple[str, ...]:
    """Only this can tell GBK that is valid UTF-8 too, such as 太小."""
    words = {found[0] for found in islice(re.finditer(r"[^\0-\x7f]+", known), SAMPLE_WORDS)}
    present = {found[0] for found in islice(re.finditer(rb"[\x80-\xff]+", data), SAMPLE_WORDS)}
    for legacy, others in ((CHINESE, MARKED), (WESTERN, UNICODE)):
        if any(word.encode(legacy, "replace") in present for word in words):
            return (*others, legacy)
    return ()
