"""Checks the syntax of SOURCE. If it only defines solve(input), writes a PROGRAM that calls it."""

import ast
import os
import sys

# What the module prints is not the answer. What solve prints is, if it returns nothing.
CALLER = """\
import contextlib, io, runpy, sys
sys.path[0] = {folder!a}
text, printed = sys.stdin.read(), io.StringIO()
with contextlib.redirect_stdout(sys.stderr):
    solve = runpy.run_path({source!a})["solve"]
with contextlib.redirect_stdout(printed):
    answer = solve(text)
if answer is not None:
    sys.stderr.write(printed.getvalue())
print(printed.getvalue() if answer is None else answer)
"""
READERS = {"stdin", "fileinput", "open", "read", "readline", "readlines", "read_text"}


def takes_one_argument(function: ast.FunctionDef) -> bool:
    count = len(function.args.posonlyargs) + len(function.args.args)
    return count >= 1 >= count - len(function.args.defaults)


def names(node: ast.AST) -> "set[str]":
    """The names that are used below a node. A call of `input` counts as `stdin`."""
    found = set()
    for part in ast.walk(node):
        if isinstance(part, ast.Name):
            found.add(part.id)
        elif isinstance(part, ast.Attribute):
            found.add(part.attr)
        elif isinstance(part, ast.Call) and getattr(part.func, "id", None) == "input":
            found.add("stdin")
    return found


def waits_to_be_called(module: ast.Module) -> bool:
    """A script that reads its own input and calls its own solve is left as it is."""
    solves = [it for it in module.body if isinstance(it, ast.FunctionDef) and it.name == "solve"]
    if not solves or not takes_one_argument(solves[-1]):
        return False
    is_called = any("solve" in names(it) for it in module.body if it not in solves)
    # Where nothing calls solve, only a statement that does something can make it a script.
    inert = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign)
    acts = any(not isinstance(it, inert) and names(it) for it in module.body)
    return not ((is_called or acts) and READERS & names(module))


def main(source: str, program: str) -> None:
    with open(source, "rb") as file:
        text = file.read()
    try:
        module = ast.parse(text, source)
        compile(module, source, "exec")
    except (SyntaxError, ValueError) as error:
        sys.exit(f"{source}: {type(error).__name__}: {error}")
    if waits_to_be_called(module):
        source = os.path.abspath(source)
        with open(program, "w") as caller:
            caller.write(CALLER.format(folder=os.path.dirname(source), source=source))


if __name__ == "__main__":
    main(*sys.argv[1:])
