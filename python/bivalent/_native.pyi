from typing import Any, TypeAlias

_Grid: TypeAlias = bytes | list[bytes]
_Fields: TypeAlias = dict[str, Any]

__all__ = [
    "VERSION",
    "knights_check",
    "knights_draw",
    "knights_generate",
    "knights_solve",
    "trees_check",
    "trees_check_text",
    "trees_draw",
    "trees_solve",
    "trees_solve_text",
]

VERSION: str

def knights_generate(
    seed: int, size: tuple[int, int] | None, density: float | None
) -> tuple[list[str], float]: ...
def knights_solve(board: _Grid, settings: _Fields) -> _Fields: ...
def knights_check(board: _Grid, placement: _Grid) -> _Fields: ...
def knights_draw(board: _Grid, placement: _Grid | None) -> bytes: ...
def trees_solve(case: _Grid) -> _Fields: ...
def trees_check(case: _Grid, answer: _Grid | None) -> _Fields: ...
def trees_solve_text(input: bytes) -> str: ...
def trees_check_text(input: bytes, output: bytes, jury: bytes | None) -> _Fields: ...
def trees_draw(case: _Grid, answer: _Grid | None) -> bytes: ...
