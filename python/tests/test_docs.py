import doctest
from pathlib import Path

import pytest

import bivalent


@pytest.mark.parametrize("module", [bivalent, bivalent.knights, bivalent.trees])
def test_docstrings(module):
    results = doctest.testmod(module)
    assert results.attempted and not results.failed


def test_the_manual():
    page = Path(__file__).parents[2] / "docs" / "libraries.md"
    text = page.read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    results = doctest.DocTestRunner().run(examples)
    assert results.attempted and not results.failed
