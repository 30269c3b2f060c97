"""What runs inside a box, under `python -I -S`.

Every run forks this process, so it stays small: it imports a few modules of the standard library, and
their C halves (`_signal`, `_socket`) where the Python half would bring in `enum` and much else.
"""
