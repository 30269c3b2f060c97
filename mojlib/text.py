"""Bytes to text, for everything that people save or type."""

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]


def decode(data: bytes) -> str:
    import chardet

    return data.decode(chardet.detect(data, include_encodings=ENCODINGS)["encoding"] or "utf-8", "replace")
