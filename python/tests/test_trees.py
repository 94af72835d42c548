import pytest

from bivalent import trees

CASE = ["^..", "..#"]
INPUT = "2\n1 3\n.^.\n2 3\n^..\n...\n"
FULLEST = "Case #1: Impossible\nCase #2: Possible\n^^^\n^^^\n"


def test_one_grid():
    solution = trees.solve(CASE)
    assert (solution.possible, solution.answer) == (True, ["^^.", "^^#"])
    assert trees.check(CASE, solution.answer).score == 1

    line = trees.solve(".^.\r\n")
    assert (line.possible, line.answer, line.doomed_tree) == (False, None, (0, 1))
    assert trees.check(line.case, None)
    assert all(result._repr_png_().startswith(b"\x89PNG") for result in (solution, line))


@pytest.mark.parametrize(
    ("answer", "status", "reason"),
    [
        (None, "wrong_answer", "a wrong verdict"),
        (["^^^", "^^#"], "wrong_answer", "row 1, column 3: a lonely tree"),
        (["^^."], "bad_format", "the answer is 1 x 3"),
        (["^^.", "^^x"], "bad_format", "holds 'x'"),
    ],
)
def test_a_wrong_answer_is_a_verdict(answer, status, reason):
    verdict = trees.check(CASE, answer)
    assert (verdict.accepted, verdict.status, verdict.score) == (False, status, 0)
    assert reason in verdict.reason


def test_a_whole_file():
    assert trees.solve_text(INPUT) == trees.solve_text(INPUT.replace("\n", "\r\n").encode())
    assert trees.solve_text(INPUT) == FULLEST
    assert trees.check_text(INPUT, FULLEST.replace("^^^", "^^."), FULLEST)

    wrong = trees.check_text(INPUT, FULLEST.replace("^^^", "^.."))
    assert (wrong.status, wrong.reason[:7]) == ("wrong_answer", "case 2,")
    assert trees.check_text(INPUT, b"\xff").status == "bad_format"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: trees.solve(["^.", "."]), "the case: line 2"),
        (lambda: trees.solve(INPUT), "solve_text"),
        (lambda: trees.check([], None), "no rows"),
        (lambda: trees.solve_text("1\n2 2\n..\n"), "case 1"),
        (lambda: trees.check_text("1\n2 2\n..\n", "nonsense"), "the input"),
        (lambda: trees.check_text(INPUT, FULLEST, "Case #1: Impossible"), "the jury"),
    ],
)
def test_a_malformed_problem_raises(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_null_is_a_type_error():
    with pytest.raises(TypeError, match="not NoneType"):
        trees.solve_text(None)
