r"""Tree friends: plant trees so that every tree has at least two trees beside it.

`solve` and `check` take one grid, as rows of `.`, `^` and `#`. `solve_text` and `check_text` take
the text of a whole file in the contest's format.

>>> solve(["^..", "..#"]).answer
['^^.', '^^#']
>>> solve_text("1\n1 3\n.^.\n")
'Case #1: Impossible\n'
"""

from dataclasses import dataclass, field

from . import _native
from ._text import Grid, Text, encode, encode_grid, encode_optional_grid
from ._verdict import Verdict

__all__ = ["Solution", "check", "check_text", "solve", "solve_text"]


@dataclass(frozen=True, kw_only=True)
class Solution:
    """The answer to one case. A notebook shows it as a picture."""

    case: list[str] = field(repr=False)
    answer: list[str] | None = field(repr=False)
    """The rows, with a tree on every cell that can hold one. None if the case is impossible."""
    possible: bool
    doomed_tree: tuple[int, int] | None
    """The row and column, from 0, of the first given tree that no planting can save."""

    def _repr_png_(self) -> bytes:
        return _native.trees_draw(encode_grid(self.case), encode_optional_grid(self.answer))


def solve(case: Grid) -> Solution:
    """Solves one grid. A malformed one raises `ValueError`."""
    return Solution(**_native.trees_solve(_encode_case(case)))


def check(case: Grid, answer: Grid | None) -> Verdict:
    """Checks the answer to one grid, where None says Impossible. Any valid answer is accepted.

    Only a malformed case raises `ValueError`.
    """
    return Verdict(**_native.trees_check(_encode_case(case), encode_optional_grid(answer)))


def solve_text(input: Text) -> str:
    """The output file for an input file. A malformed input raises `ValueError`."""
    return _native.trees_solve_text(encode(input))


def check_text(input: Text, output: Text, jury: Text | None = None) -> Verdict:
    """Checks an output file against its input. The reason names the first wrong case.

    The jury's answers are never needed. A malformed input raises `ValueError`, and so does a
    jury that is wrong.
    """
    answers = None if jury is None else encode(jury)
    return Verdict(**_native.trees_check_text(encode(input), encode(output), answers))


def _encode_case(case: Grid) -> bytes | list[bytes]:
    encoded = encode_grid(case)
    if isinstance(encoded, bytes) and encoded[:1].isdigit():
        raise ValueError("the case begins with a number: give a file to solve_text or check_text")
    return encoded
