"""Runs one program under limits and reports measurements. It knows no verdict."""
