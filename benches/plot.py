"""Plots the score against time: `python benches/plot.py REPORT.json OUT.png`. Needs matplotlib.

REPORT.json is `bivalent report --json --by density` of the runs that `benches/knights.sh` leaves.
"""

import json
import sys
from pathlib import Path

from matplotlib import pyplot

runs = json.loads(Path(sys.argv[1]).read_text())["runs"]
figure, panels = pyplot.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
points = sorted(
    (float(run["name"].rpartition("-")[2]), run["score"], run["by"]["density"][0]["score"])
    for run in runs
    if Path(run["name"]).name.startswith("bivalent")
)
times, *scores = zip(*points, strict=True)
titles = ["Seeds 1-100", "Those with under 10% pawns"]
for panel, score, title in zip(panels, scores, titles, strict=True):
    panel.semilogx(times, score, marker="o", label="Bivalent")
    panel.axhline(1e6, color="grey", linestyle=":", label="the records")
    panel.set(title=title, xlabel="seconds")
    panel.set_xticks(times, [f"{time:g}" for time in times])
    panel.yaxis.set_major_formatter("{x:,.0f}")
panels[0].set_ylabel("contest score")
panels[0].legend(loc="lower right")
figure.savefig(sys.argv[2], dpi=100)
