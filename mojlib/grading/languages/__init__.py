"""Languages, their toolchains, and sources as each compiler wants them."""
