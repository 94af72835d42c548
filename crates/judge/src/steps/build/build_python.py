"""Checks the syntax of SOURCE. If it waits to be called, writes a PROGRAM that calls it."""

import json
import os
import subprocess
import sys
import tempfile

# The judge fills in --entry, --input-file and --output-file, then the name of the contest's class
# and the code that calls it, where the source may have one.
HABITS = "{habits}"
TRIAL_SECONDS = 10

# How every PROGRAM begins. The module has a name and is loaded outside the guard, as
# multiprocessing needs.
LOADER = """\
import io, os, sys, types

def load():
    module = sys.modules["solution"] = types.ModuleType("solution")
    module.__file__ = {source!a}
    with open(module.__file__, "rb") as file:
        exec(compile(file.read(), module.__file__, "exec"), vars(module))
    return module

sys.path[0] = {folder!a}
text = sys.stdin.read() if __name__ == "__main__" else ""
"""
# What the module prints is not the answer. What solve prints is, if it returns nothing.
CALL_SOLVE = """\
class Held(io.BytesIO):
    owner, is_holding = os.getpid(), False
    def fileno(self):
        return 1
    def write(self, data):
        if self.is_holding and os.getpid() == self.owner:
            return super().write(data)
        return os.write(2, data)
    def close(self):
        pass

held, stdout = Held(), sys.stdout
sys.stdout = stream = io.TextIOWrapper(held, stdout.encoding, write_through=True)
module = load()
if __name__ == "__main__":
    sys.stdout.flush()
    held.is_holding = True
    answer = module.solve(text)
    sys.stdout.flush()
    (stdout if answer is None else sys.stderr).buffer.write(held.getvalue())
    if answer is not None:
        print(answer, file=stdout)
    stdout.flush()
"""
# Runs the source as a script, until it turns to its input. If it never does, and has defined the
# contest's class or a solve of one argument, the file `mark` says which.
TRIAL = """\
import atexit, inspect, os, sys, threading, time, types

source, mark, seconds, contest_class, *inputs = sys.argv[1:]
inputs = {os.path.abspath(it) for it in inputs + ["/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"]}
script, given = types.ModuleType("__main__"), os.dup(0)

def heed(event, words):
    is_path = event == "open" and isinstance(words[0], (str, bytes, os.PathLike))
    is_mapped = event == "mmap.__new__" and words[0] == 0
    if is_mapped or is_path and os.path.abspath(os.fsdecode(words[0])) in inputs:
        os._exit(0)

def conclude():
    try:
        if os.lseek(given, 0, os.SEEK_CUR) == 0:
            has_class = hasattr(script, contest_class)
            if not has_class:
                inspect.signature(script.solve).bind("")
            with open(mark, "w") as file:
                file.write("class" if has_class else "solve")
    finally:
        os._exit(0)

def watch(end=time.monotonic() + float(seconds)):
    while os.lseek(given, 0, os.SEEK_CUR) == 0 and time.monotonic() < end:
        time.sleep(0.005)
    conclude()

script.__file__, sys.argv, sys.path[0] = source, [source], os.path.dirname(source)
trial, sys.modules["__main__"] = sys.modules["__main__"], script
sys.addaudithook(heed)
atexit.register(conclude)
threading.Thread(target=watch, daemon=True).start()
with open(source, "rb") as file:
    exec(compile(file.read(), source, "exec"), vars(script))
"""


def entry_of(source: str, contest_class: str, inputs: "list[str]", has_own_files: bool) -> str:
    with tempfile.TemporaryDirectory() as folder:
        mark, given, work = (os.path.join(folder, name) for name in ("mark", "input", "work"))
        os.mkdir(work)
        for path in [given] + [os.path.join(work, name) for name in inputs]:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "w") as file:
                file.write("\n")
        arguments = [source, mark, str(TRIAL_SECONDS), contest_class, *inputs]
        with open(given) as stdin:
            trial = subprocess.Popen(
                [sys.executable, "-B", "-c", TRIAL, *arguments],
                cwd=work if has_own_files else None,
                stdin=stdin,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        try:
            trial.wait(2 * TRIAL_SECONDS)
        except subprocess.TimeoutExpired:
            trial.kill()
        if not os.path.exists(mark):
            return "script"
        with open(mark) as file:
            return file.read()


def main(source: str, program: str) -> None:
    entry, inputs, outputs, contest_class, call_class = json.loads(HABITS)
    with open(source, "rb") as file:
        text = file.read()
    try:
        code = compile(text, source, "exec")
    except (SyntaxError, ValueError) as error:
        sys.exit(f"{source}: {type(error).__name__}: {error}")
    source = os.path.abspath(source)
    if entry is None and (contest_class or "solve" in code.co_names):
        entry = entry_of(source, contest_class, inputs, bool(inputs + outputs))
    call = {"solve": CALL_SOLVE, "class": call_class}.get(entry)
    if call:
        with open(program, "w") as caller:
            caller.write(LOADER.format(folder=os.path.dirname(source), source=source) + call)


if __name__ == "__main__":
    main(*sys.argv[1:])
