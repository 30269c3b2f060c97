"""Whether two long texts differ only in their blanks, by numpy.

That is several times as fast as cutting them into tokens, and leaves the interpreter's lock to the other
cores. Its import is slow, so short texts never come here.
"""

from collections.abc import Iterator

import numpy as np

BLOCK_BYTES = 1 << 18
TAB, CARRIAGE_RETURN, SPACE = b"\t\r "


def same_tokens(output: bytes, answer: bytes, start: int) -> bool:
    """From `start` on, where a token may begin."""
    answer_blocks, waiting = _squeezed(answer, start), b""
    for block in _squeezed(output, start):
        while len(waiting) < len(block) and (more := next(answer_blocks, None)) is not None:
            waiting += more
        if not waiting.startswith(block):
            return False
        waiting = waiting[len(block) :]
    return not waiting and not any(answer_blocks)


def _squeezed(text: bytes, start: int) -> Iterator[bytes]:
    """With one space after each token, in blocks."""
    codes, after_blank = np.frombuffer(text, np.uint8), True
    for offset in range(start, len(codes), BLOCK_BYTES):
        block = codes[offset : offset + BLOCK_BYTES]
        blank = (block == SPACE) | ((block >= TAB) & (block <= CARRIAGE_RETURN))
        repeated = blank & np.concatenate(([after_blank], blank[:-1]))
        spaced = np.maximum(block, blank.view(np.uint8) * np.uint8(SPACE))
        yield (spaced[~repeated] if repeated.any() else spaced).tobytes()
        after_blank = blank[-1]
    if not after_blank:
        yield b" "
