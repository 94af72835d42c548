"""Text on its way to the compiled module, which takes only bytes."""

from collections.abc import Iterable
from typing import TypeAlias

Text: TypeAlias = str | bytes
Grid: TypeAlias = Text | Iterable[str]
"""The rows of a grid, or the text of a file that holds one."""


def encode(text: Text) -> bytes:
    if isinstance(text, str):
        # A lone surrogate becomes a stray character, and so a verdict, not an exception.
        return text.encode(errors="replace")
    if isinstance(text, bytes):
        return text
    raise TypeError(f"expected str or bytes, not {type(text).__name__}")


def encode_grid(grid: Grid) -> bytes | list[bytes]:
    return encode(grid) if isinstance(grid, Text) else [encode(row) for row in grid]


def encode_optional_grid(grid: Grid | None) -> bytes | list[bytes] | None:
    return None if grid is None else encode_grid(grid)
