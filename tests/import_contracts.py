"""Two kinds of contract for import-linter, which `pyproject.toml` uses."""

import ast
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from importlinter import Contract, ContractCheck, output


class _Contract(Contract):
    def check(self, graph, verbose):
        imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
        faults = sorted(self.faults(imports))
        return ContractCheck(kept=not faults, metadata={"faults": faults})

    def render_broken_contract(self, check):
        for fault in check.metadata["faults"]:
            output.print_error(fault)


class PublicModules(_Contract):
    """From another of mojlib's packages, only a module that is in the `__all__` of each package round it."""

    def faults(self, imports):
        for importer, modules in imports.items():
            for parts in (module.split(".") for module in modules):
                if parts[:2] != importer.split(".")[:2]:
                    for depth in range(2, len(parts)):
                        init = Path(*parts[:depth], "__init__.py")
                        if parts[depth] not in _listed(init):
                            yield f"{importer} -> {'.'.join(parts)}: {parts[depth]} is not in __all__ of {init}"


@cache
def _listed(init):
    for node in ast.parse(init.read_bytes()).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
            return ast.literal_eval(node.value)
    return []


class NoCircles(_Contract):
    """An import inside a function or for types alone counts too."""

    def faults(self, imports):
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as circle:
            yield " -> ".join(reversed(circle.args[1]))
