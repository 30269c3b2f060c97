"""Languages, their toolchains, and sources as each compiler wants them."""

__all__ = ["definitions", "jvm", "toolchain"]
