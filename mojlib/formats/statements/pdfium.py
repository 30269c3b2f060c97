"""Reading PDFs. The library is slow to import, and serves one thread at a time."""

import io
import threading
from pathlib import Path

PICTURE_PIXELS = 1000
_lock = threading.Lock()


def count_pages(content: bytes) -> int:
    """0 for what is no PDF, or needs a password."""
    import pypdfium2

    try:
        with _lock, pypdfium2.PdfDocument(content) as document:
            return len(document)
    except pypdfium2.PdfiumError:
        return 0


def first_page_as_png(path: Path) -> bytes:
    import pypdfium2

    picture = io.BytesIO()
    try:
        with _lock, pypdfium2.PdfDocument(path) as document:
            page = document[0]
            page.render(scale=min(2, PICTURE_PIXELS / max(page.get_size()))).to_pil().save(picture, "PNG")
    except pypdfium2.PdfiumError:
        return b""
    return picture.getvalue()
