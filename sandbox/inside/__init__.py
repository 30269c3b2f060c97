"""What runs inside a box, under `python -I -S`.

A job waits for it to start, so it imports only a few modules of the standard library, and their C halves
(`_signal`, `_socket`) where the Python half would bring in `enum` and much else.
"""

__all__ = ["folders", "watch"]
