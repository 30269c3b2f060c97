"""`python -m tests.generated` writes the files that follow from the migrations and the operations."""

from importlib import import_module

for module in ("rows", "client"):  # in turn, since the operations import the rows
    for path, make in import_module(f"tests.generated.{module}").FILES.items():
        path.write_text(make(), "utf-8")
