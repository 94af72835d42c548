"""Knights and pawns: place as many knights as possible so that each attacks exactly two pieces.

A board or a placement is given as its rows, or as the text of its file.

>>> board = generate(1)
>>> solution = solve(board)
>>> check(board, solution.placement)
Verdict(status='accepted', score=15, reason=None)
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from . import _native
from ._text import Grid, Text, encode, encode_grid, encode_optional_grid
from ._verdict import Verdict

__all__ = ["Board", "KnightsAndPawns", "Solution", "check", "generate", "solve", "verify"]


class Board(list[str]):
    """The rows of a generated board. A notebook shows it as a picture."""

    density: float
    """The chance with which each cell got a pawn: the contest's p."""

    def _repr_png_(self) -> bytes:
        return _native.knights_draw(encode_grid(self), None)


@dataclass(frozen=True, kw_only=True)
class Solution:
    """A valid placement, and how it was found. A notebook shows it as a picture."""

    board: list[str] = field(repr=False)
    placement: list[str] = field(repr=False)
    """Rows of `K` and `.`."""
    knights: int
    bound: int
    """No valid placement has more knights than this."""
    optimal: bool
    """Whether the placement reaches the bound."""
    seconds: float
    effort: int
    backend: str
    threads: int
    rng: int
    trace: list[tuple[float, int]] = field(default_factory=list, repr=False, compare=False)
    """How the best valid score rose: seconds, and knights."""
    certificate: str | None = field(default=None, repr=False)
    """With `certify`, the evidence for the bound: the text of a file for `verify`."""
    notes: list[str] = field(default_factory=list, repr=False)
    """What `prove`, `certify` or `checkpoint` could not do, and why."""

    def _repr_png_(self) -> bytes:
        return _native.knights_draw(encode_grid(self.board), encode_grid(self.placement))


def generate(
    seed: int, *, size: tuple[int, int] | None = None, density: float | None = None
) -> Board:
    """The contest's board for a seed, which is any signed 64-bit number but 0.

    `size` (rows, columns) and `density` (the chance of a pawn) replace the seed's own.
    """
    if not -(2**63) <= seed < 2**63:
        raise ValueError("a seed must be a signed 64-bit number")
    rows, density = _native.knights_generate(seed, size, density)
    board = Board(rows)
    board.density = density
    return board


def solve(
    board: Grid,
    *,
    time: float | None = None,
    effort: int | None = None,
    prove: bool = False,
    certify: bool = False,
    threads: int = 1,
    rng: int = 1,
    start: Grid | None = None,
    backend: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
) -> Solution:
    """Places as many knights as it can. It releases the GIL, and Ctrl-C interrupts it.

    Args:
        board: Rows of `P` and `.`.
        time: The most seconds to take. The default is 10, or no limit given an `effort`.
        effort: The most work to do, about 1000 for a second. Within one version, the same
            effort, `rng` and `threads` give the same placement on every machine.
        prove: Spend four fifths of the budget on the bound, and up to 1024 MB.
        certify: Also gather a certificate for the bound. It implies `prove`.
        threads: The number of threads. A proof gives half to the search and half to the bound.
        rng: The seed of the search's random numbers.
        start: A placement to improve. If it is valid the answer is never worse.
        backend: `avx512`, `avx2`, `neon` or `portable`, in place of the fastest.
        checkpoint: A folder that keeps the best placement, and with `prove` the best certificate.
            A later solve checks what it finds there, and goes on from it.

    Raises:
        ValueError: The board or the start is malformed, the checkpoint is refused, or an option
            cannot be obeyed.
    """
    settings = {
        "time": time,
        "effort": effort,
        "prove": prove,
        "certify": certify,
        "threads": threads,
        "rng": rng,
        "start": encode_optional_grid(start),
        "backend": backend,
        "checkpoint": checkpoint,
    }
    return Solution(**_native.knights_solve(encode_grid(board), settings))


def check(board: Grid, placement: Grid) -> Verdict:
    """Scores a placement as the contest does. Only a malformed board raises `ValueError`."""
    return Verdict(**_native.knights_check(encode_grid(board), encode_grid(placement)))


def verify(board: Grid, certificate: Text) -> Verdict:
    """Checks a certificate's text. If it is accepted, no valid placement exceeds the `score`.

    Only a malformed board raises `ValueError`.

    >>> board = generate(1)
    >>> verify(board, solve(board, certify=True).certificate).score
    15
    """
    return Verdict(**_native.knights_verify(encode_grid(board), encode(certificate)))


class KnightsAndPawns:
    """The contest's class."""

    def placeKnights(self, board: Sequence[str]) -> list[str]:
        """Takes rows of `P` and `.`, and returns rows of `K` and `.` within 10 s."""
        return solve(board).placement
