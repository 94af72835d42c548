import subprocess
import sys

import pytest

# The timer's thread can raise the signal only if the call releases the GIL, and the call can end
# only by that signal: its budget is endless, and a 100 x 100 board is never proved.
KNIGHTS = """
import signal, threading
from bivalent import knights
board = knights.generate(3)
try:
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    knights.solve(board, effort=10**12, threads={threads})
except KeyboardInterrupt:
    print(knights.solve(knights.generate(1)).knights)
"""

DAEMON = """
import threading, time
from bivalent import knights
threading.Thread(target=knights.solve, args=[knights.generate(3)], daemon=True).start()
time.sleep(0.2)
print(15)
"""


@pytest.mark.parametrize("script", [KNIGHTS.format(threads=1), KNIGHTS.format(threads=2), DAEMON])
def test_a_running_solve_holds_up_neither_ctrl_c_nor_the_exit(script):
    command = [sys.executable, "-c", script]
    ended = subprocess.run(command, capture_output=True, timeout=120, check=False)
    assert (ended.returncode, ended.stdout.strip(), ended.stderr) == (0, b"15", b"")
