"""Programs that are copied into exported packages. Each runs by itself, on Python 3.8 or later."""
