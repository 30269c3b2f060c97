import contextlib

while True:
    with contextlib.suppress(OSError):
        print("\n" * 10000)
