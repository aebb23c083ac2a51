"""Checks the statistics of `animat report` against SciPy's, on the runs of real sweeps.

    pip install scipy
    cargo build --release
    python3 scripts/beside_scipy.py

It prints the largest relative error of each kind of number, and fails if one is above a millionth.
"""
import csv
import io
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

ANIMAT = Path(__file__).resolve().parent.parent / "target/release/animat"
WORLDS = {
    "maze4": ["--down-to", "4"],
    "frozen-lake": ["--up-to", "0.2"],
    "mux6": ["--up-to", "0.9"],
}
errors: dict[str, list[float]] = defaultdict(list)


def animat(*args: str) -> str:
    return subprocess.check_output([ANIMAT, *args], text=True)


def note(kind: str, ours: ArrayLike, theirs: ArrayLike) -> None:
    errors[kind].append(float(np.max(np.abs(np.subtract(ours, theirs)) / np.maximum(np.abs(theirs), 1e-300))))


def holm(ps: list[float]) -> NDArray[np.float64]:
    order = np.argsort(ps)
    corrected = np.maximum.accumulate(np.array(ps)[order] * np.arange(len(ps), 0, -1))
    return np.minimum(corrected, 1)[np.argsort(order)]


def check(folder: str, level: list[str]) -> None:
    rows = list(csv.DictReader(io.StringIO(animat("report", folder, "--area", *level, "--csv"))))
    metrics = [name for name in rows[0] if name.startswith(("test.", "area.")) and all(row[name] for row in rows)]
    metrics = [name for name in metrics if len({row[name] for row in rows}) > len(rows) / 4]
    named = [word for name in metrics[::-1] for word in ("--metric", name)]
    report = json.loads(animat("report", folder, *named, *level, "--against", "mind=xcs", "--json"))

    def values(mind: str, metric: str) -> NDArray[np.float64]:
        return np.array([float(row[metric]) for row in rows if row["mind"] == mind])

    ps = []
    for found in report["comparisons"]:
        own, baseline = (values(found[side]["mind"], found["metric"]) for side in ("values", "against"))
        if found["test"] == "sign":
            signs = np.sign(own - baseline)
            ps.append(stats.binomtest(int(sum(signs > 0)), int(sum(signs != 0))).pvalue if signs.any() else 1.0)
        else:
            test = stats.ttest_rel(own, baseline)
            ps.append(test.pvalue)
            note("interval of a difference", found["interval"], test.confidence_interval())
            note("effect size", found["effect_size"], test.statistic / np.sqrt(len(own)))
        note("p", found["uncorrected_p"], ps[-1])
    note("corrected p", [found["p"] for found in report["comparisons"]], holm(ps))
    for group in report["groups"]:
        for metric in metrics:
            own = values(group["values"]["mind"], metric)
            note("interquartile mean", group["metrics"][metric]["iqm"], stats.trim_mean(own, 0.25))


with tempfile.TemporaryDirectory() as here:
    for seeds in ("3", "10", "31"):
        for world, level in WORLDS.items():
            out = f"{here}/{world}"
            sweep = ["--vary", "mind=xcs,q-learning,zcs,random", "--episodes", "400", "--test", "50"]
            animat("sweep", world, *sweep, "--seeds", seeds, "--out", out)
            check(out, level)
for kind, found_errors in errors.items():
    print(f"{kind}: {len(found_errors)} cases, off by at most {max(found_errors):.1e}")
sys.exit(any(not error <= 1e-6 for found_errors in errors.values() for error in found_errors))
