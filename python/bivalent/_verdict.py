"""What a checker makes of an answer."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What a checker makes of an answer. It is true only if the answer is accepted."""

    status: Literal["accepted", "wrong_answer", "bad_format"]
    score: int
    """Knights: their number, or a certificate's bound, or -1. Trees: 1 or 0."""
    reason: str | None
    """Why the answer is not accepted. Rows and columns in it count from 1."""

    @property
    def accepted(self) -> bool:
        return self.status == "accepted"

    def __bool__(self) -> bool:
        return self.accepted
