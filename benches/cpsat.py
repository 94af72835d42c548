"""OR-Tools CP-SAT as a knights solver: `python benches/cpsat.py SECONDS WORKERS < BOARD`.

It prints its placement, and on standard error its knights and its bound. Needs ortools.
"""

import sys
from itertools import product

from ortools.sat.python.cp_model import FEASIBLE, OPTIMAL, CpModel, CpSolver

height, *board = sys.stdin.read().split()
rows, columns = range(len(board)), range(len(board[0]))
leaps = [(down, right) for down, right in product(range(-2, 3), repeat=2) if abs(down * right) == 2]

model = CpModel()
pieces = {
    (row, column): 1 if board[row][column] == "P" else model.new_bool_var(f"k_{row}_{column}")
    for row, column in product(rows, columns)
}
knights = {cell: piece for cell, piece in pieces.items() if not isinstance(piece, int)}
for (row, column), knight in knights.items():
    attacked = sum(pieces.get((row + down, column + right), 0) for down, right in leaps)
    model.add(attacked == 2).only_enforce_if(knight)
model.maximize(sum(knights.values()))

solver = CpSolver()
solver.parameters.max_time_in_seconds = float(sys.argv[1])
solver.parameters.num_workers = int(sys.argv[2])
placed, bound = set(), len(knights)
if solver.solve(model) in (FEASIBLE, OPTIMAL):
    placed = {cell for cell, knight in knights.items() if solver.boolean_value(knight)}
    bound = round(solver.best_objective_bound)

print(height)
for row in rows:
    print("".join("K" if (row, column) in placed else "." for column in columns))
print(len(placed), bound, file=sys.stderr)
