"""How a report's own files are told from any others, and from copies that someone has edited."""

import hashlib
from pathlib import Path

# How the two files begin.
PAGE_MARK = b'<meta name="generator" content="panel-audit '
JSON_MARK = b'\n"generator":"panel-audit '

_SIGNATURE = "\n<!-- sha256 "


def signed(html: str) -> str:
    """A page's last line is the hash of the others, which shows whether someone has edited it."""
    return html + _signature(html.encode())


def is_as_written(path: Path) -> bool:
    """Whether this is a report's page that nobody has edited, or a report's JSON file."""
    content = path.read_bytes()
    body, mark, _ = content.rpartition(_SIGNATURE.encode())
    return JSON_MARK in content[:1024] or (bool(mark) and content == body + _signature(body).encode())


def _signature(body: bytes) -> str:
    return f"{_SIGNATURE}{hashlib.sha256(body).hexdigest()} -->\n"
