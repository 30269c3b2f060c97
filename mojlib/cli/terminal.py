"""Others' text on a terminal."""


def printable(text: str) -> str:
    """Control characters are spelt out, so that a name or a program's words cannot steer the terminal."""
    return "".join(
        letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1] for letter in text
    )
