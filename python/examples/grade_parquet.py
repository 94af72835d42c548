"""Grade a tree friends solver on a Parquet file of the Hacker Cup data set.

    python grade_parquet.py output_dataset.parquet -- python3 solve.py

It needs pyarrow, and the command `bivalent` on the PATH.
Any valid answer is accepted, so the `output` column is not read.
Exit status: 0 accepted, 1 not accepted, 2 the grading could not run.
"""

import argparse
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow
import pyarrow.parquet

# All that the solver gets of the environment, which may hold keys. Set more with `-- env NAME=...`.
VARIABLES = ("PATH", "HOME", "LANG", "LC_ALL", "TMPDIR", "TEMP", "SYSTEMROOT", "PATHEXT")


def plain(name: str | None) -> str:
    """The same for `Second Second Friend` and `second_second_friend`."""
    return re.sub("[^a-z0-9]", "", (name or "").lower())


def read_input(path: Path, name: str, column: str) -> bytes:
    """One problem's input. Of all the others, about 1 GB, it reads as little as Parquet allows."""
    # By default, pyarrow would load a row group's whole column before the first batch.
    table = pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)
    for needed in ("name", column):
        if needed not in table.schema_arrow.names:
            raise ValueError(f"{path} has no column {needed!r}")
    places = [
        (group, row)
        for group in range(table.num_row_groups)
        for row, found in enumerate(table.read_row_group(group, ["name"])["name"].to_pylist())
        if plain(found) == plain(name)
    ]
    if not places:
        raise ValueError(
            f"{path} has no row named {name!r}. It is of 2022, and `sample` is of 2023"
        )
    if len(places) > 1:
        raise ValueError(f"{path} has more than one row named {name!r}")
    [(group, row)] = places
    rows = table.iter_batches(batch_size=1, row_groups=[group], columns=[column])
    text = next(itertools.islice(rows, row, None))[column][0].as_py()
    if text is None:
        raise ValueError(f"the row {name!r} of {path} has a null {column!r}")
    return text if isinstance(text, bytes) else str(text).encode()


def grade(command: list[str], cases: bytes, flags: list[str]) -> str | None:
    """Why the solver fails under `bivalent judge` with these flags, or None if it is accepted."""
    with tempfile.TemporaryDirectory() as folder:
        given, run_file = Path(folder, "input.txt"), Path(folder, "run.jsonl")
        given.write_bytes(cases)
        judge = ["bivalent", "judge", "trees", "--json", f"--cases={given}", f"--out={run_file}"]
        judged = subprocess.run(
            [*judge, *flags, "--", *command],
            env={name: os.environ[name] for name in VARIABLES if name in os.environ},
            capture_output=True,
            check=False,
        )
    if judged.returncode not in (0, 1):
        raise ValueError(judged.stderr.decode(errors="replace").strip().removeprefix("error: "))
    [result] = json.loads(judged.stdout)["programs"][0]["results"]
    return f"{result['verdict']}: {result['reason']}" if judged.returncode else None


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path, help="the Parquet file")
    parser.add_argument("command", nargs="+", help="the solver, after --")
    parser.add_argument("--name", default="second_second_friend", help="B1 is second_friend")
    parser.add_argument("--column", default="input", choices=["input", "sample_input"])
    parser.add_argument("--time-limit", type=float, default=360, metavar="SECONDS")
    parser.add_argument("--isolate", action="store_true", help="run the solver in a sandbox")
    arguments = parser.parse_args()
    try:
        cases = read_input(arguments.file, arguments.name, arguments.column)
        flags = [f"--time-limit={arguments.time_limit}", *["--isolate"] * arguments.isolate]
        failure = grade(arguments.command, cases, flags)
    except (ValueError, OSError, pyarrow.ArrowException) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(failure or "accepted")
    return 1 if failure else 0


if __name__ == "__main__":
    sys.exit(main())
