"""Runs one program under limits and reports measurements. It knows no verdict."""

__all__ = ["box", "inside", "runs", "view"]
