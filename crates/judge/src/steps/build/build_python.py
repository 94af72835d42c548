"""Checks the syntax of SOURCE. If its solve(input) must be called, writes a PROGRAM that does."""

import json
import os
import subprocess
import sys
import tempfile

# The judge fills in --entry, --input-file and --output-file.
HABITS = "{habits}"
TRIAL_SECONDS = 10

# What the module prints is not the answer. What solve prints is, if it returns nothing.
# The module has a name and is loaded outside the guard, as multiprocessing needs.
CALLER = """\
import io, os, sys, types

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

sys.path[0] = {folder!a}
text = sys.stdin.read() if __name__ == "__main__" else ""
held, stdout = Held(), sys.stdout
sys.stdout = stream = io.TextIOWrapper(held, stdout.encoding, write_through=True)
module = sys.modules["solution"] = types.ModuleType("solution")
module.__file__ = {source!a}
with open(module.__file__, "rb") as file:
    exec(compile(file.read(), module.__file__, "exec"), vars(module))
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
# Runs the source as a script, until it turns to its input. If it never does, and has defined a
# solve of one argument, the file `mark` is made.
TRIAL = """\
import atexit, inspect, os, sys, threading, time, types

source, mark, seconds, *inputs = sys.argv[1:]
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
            inspect.signature(script.solve).bind("")
            open(mark, "w").close()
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


def waits_to_be_called(source: str, inputs: "list[str]", has_own_files: bool) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        mark, given, work = (os.path.join(folder, name) for name in ("mark", "input", "work"))
        os.mkdir(work)
        for path in [given] + [os.path.join(work, name) for name in inputs]:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "w") as file:
                file.write("\n")
        with open(given) as stdin:
            trial = subprocess.Popen(
                [sys.executable, "-B", "-c", TRIAL, source, mark, str(TRIAL_SECONDS), *inputs],
                cwd=work if has_own_files else None,
                stdin=stdin,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        try:
            trial.wait(2 * TRIAL_SECONDS)
        except subprocess.TimeoutExpired:
            trial.kill()
        return os.path.exists(mark)


def main(source: str, program: str) -> None:
    entry, inputs, outputs = json.loads(HABITS)
    with open(source, "rb") as file:
        text = file.read()
    try:
        code = compile(text, source, "exec")
    except (SyntaxError, ValueError) as error:
        sys.exit(f"{source}: {type(error).__name__}: {error}")
    source = os.path.abspath(source)
    is_open = entry is None and "solve" in code.co_names
    if entry == "solve" or (is_open and waits_to_be_called(source, inputs, bool(inputs + outputs))):
        with open(program, "w") as caller:
            caller.write(CALLER.format(folder=os.path.dirname(source), source=source))


if __name__ == "__main__":
    main(*sys.argv[1:])
