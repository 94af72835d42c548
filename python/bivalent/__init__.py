"""Solvers, checkers and generators for two placement problems on a grid.

>>> import bivalent
>>> bivalent.KnightsAndPawns().placeKnights(["...", "...", "..."])
['KKK', 'K.K', 'KKK']
"""

from . import _native, knights, trees
from ._verdict import Verdict
from .knights import KnightsAndPawns

__all__ = ["KnightsAndPawns", "Verdict", "knights", "trees"]
__version__: str = _native.VERSION
