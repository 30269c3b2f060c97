"""Accounts and logins."""

__all__ = ["logins"]
