import os
import runpy
import subprocess
import sys
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

EXAMPLE = Path(__file__).parents[1] / "examples" / "grade_parquet.py"
COMMANDS = Path(__file__).parents[2] / "target" / "debug"
COLUMNS = "name year round statement input output solution code sample_input sample_output"
OTHER = {"name": "second_hands", "input": "1\n1 1\n7\n"}
B2 = {
    "name": "second_second_friend",
    "year": "2022",
    "round": "quals",
    "input": "1\n2 3\n^..\n...\n",
    "output": "Case #1: Possible\n^^.\n^^.\n",
    "sample_input": "1\n1 1\n^\n",
}
RIGHT = "import sys, bivalent; print(bivalent.trees.solve_text(sys.stdin.read()))"
REFUSING = "print('Case #1: Impossible')"


def grade(folder, rows, solver, *flags, columns=COLUMNS):
    schema = pyarrow.schema((column, pyarrow.string()) for column in columns.split())
    path = folder / "data.parquet"
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows, schema), path, row_group_size=2)
    command = [sys.executable, EXAMPLE, path, *flags, "--", sys.executable, "-c", solver]
    env = os.environ | {"PATH": f"{COMMANDS}{os.pathsep}{os.environ['PATH']}", "API_KEY": "made-up"}
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("solver", "flags", "status", "line"),
    [
        (RIGHT, [], 0, "accepted"),
        (REFUSING, [], 1, "wrong_answer: grid 1, a wrong verdict"),
        (REFUSING, ["--column", "sample_input", "--name", "Second Second Friend"], 0, "accepted"),
        ("import os; exit(os.getenv('API_KEY', 8))", [], 1, "crashed: exit status 8"),
        ("exit(7)", [], 1, "crashed: exit status 7"),
        ("import time; time.sleep(600)", ["--time-limit", "0.1"], 1, "time_limit"),
    ],
)
def test_verdicts(tmp_path, solver, flags, status, line):
    graded = grade(tmp_path, [OTHER, {"name": None}, OTHER, B2], solver, *flags)
    assert (graded.returncode, graded.stdout[: len(line)]) == (status, line), graded.stderr


def test_no_child_outlives_the_time_limit(tmp_path):
    child = "subprocess.Popen(['sleep', '600'], start_new_session=True).pid"
    note = f"pathlib.Path('{tmp_path}/pid').write_text(str({child}))"
    solver = f"import pathlib, subprocess, time; {note}; time.sleep(600)"
    assert grade(tmp_path, [B2], solver, "--time-limit", "2").stdout.startswith("time_limit")
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [
        ([OTHER], COLUMNS, "has no row named 'second_second_friend'"),
        ([B2, B2], COLUMNS, "more than one row"),
        ([B2 | {"input": None}], COLUMNS, "has a null 'input'"),
        ([B2 | {"input": "1\n2 2\n"}], COLUMNS, "input.txt: grid 1"),
        ([B2], "name output", "has no column 'input'"),
    ],
)
def test_bad_data_is_not_blamed_on_the_solver(tmp_path, rows, columns, message):
    graded = grade(tmp_path, rows, RIGHT, columns=columns)
    assert (graded.returncode, graded.stdout) == (2, "")
    assert message in graded.stderr
    assert "Traceback" not in graded.stderr


def test_only_the_pages_near_the_row_are_read(tmp_path):
    path = tmp_path / "data.parquet"
    names = ["a", "b", "c", "d", "wanted", "e", "f", "g"]
    inputs = {name: f"<{name}>" * 100_000 for name in names}
    pyarrow.parquet.write_table(
        pyarrow.table({"name": names, "input": list(inputs.values())}),
        path,
        row_group_size=4,
        compression="none",
        use_dictionary=False,
        write_statistics=False,
        write_batch_size=1,
        data_page_size=1,
    )
    # Spoil the length that precedes an input: one in another row group, and one in a later page.
    data = bytearray(path.read_bytes())
    for name in ("a", "g"):
        start = data.index(inputs[name].encode())
        data[start - 4 : start] = b"\xff" * 4
    path.write_bytes(data)
    read_input = runpy.run_path(str(EXAMPLE))["read_input"]
    assert read_input(path, "wanted", "input") == inputs["wanted"].encode()
    for name in ("a", "g"):
        with pytest.raises((OSError, pyarrow.ArrowException)):
            read_input(path, name, "input")
