"""Measures `animat classify` beside scikit-learn's decision tree and the xcsf package, in five stratified folds.

    pip install scikit-learn xcsf
    cargo build --release
    python3 scripts/beside_tables.py

xcsf learns rules of the same kind, with intervals and constant predictions, but is told each row's class. Its
trials grow by half until its mean accuracy reaches ours. That is done with its default settings, and with a grid
of others, of which the quickest is reported. Its time is that of fitting and predicting. Ours is the whole
process's, with the reading of the file.
"""
import csv
import json
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

os.environ["OMP_NUM_THREADS"] = "1"
import numpy as np
import xcsf
from sklearn import datasets, model_selection, preprocessing, tree

ANIMAT = os.environ.get("ANIMAT", str(Path(__file__).resolve().parent.parent / "target/release/animat"))
SEEDS = range(100, 110)
MOST_TRIALS = 30_000
DEFAULTS: dict[str, Any] = {"condition": {"type": "hyperrectangle_csr"}}
GRID: list[dict[str, Any]] = [
    {"pop_size": size, "pop_init": False, "condition": {"type": "hyperrectangle_csr", "args": {"spread_min": spread}}}
    for size in (200, 500)
    for spread in (0.1, 0.3, 0.5)
]


class Result(NamedTuple):
    accuracy: float
    seconds: float
    rules: float


def folds(seed: int) -> model_selection.StratifiedKFold:
    return model_selection.StratifiedKFold(5, shuffle=True, random_state=seed)


def ours(path: Path, *flags: str) -> Result:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [ANIMAT, "classify", str(path), "--target", "kind", "--json", *flags]
    reports = [json.loads(subprocess.check_output([*command, "--seed", str(seed)])) for seed in SEEDS]
    seconds = (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / len(SEEDS)
    return Result(mean(it["accuracy"] for it in reports), seconds, mean(it["rules"] for it in reports))


def xcsf_folds(data: Any, settings: dict[str, Any], trials: int) -> Iterator[Result]:
    classes = len(data.target_names)
    for seed in SEEDS:
        for training, held_out in folds(seed).split(data.data, data.target):
            rows = preprocessing.MinMaxScaler(clip=True).fit(data.data[training]).transform(data.data)
            peer = xcsf.XCS(
                x_dim=rows.shape[1], y_dim=classes, n_actions=1, max_trials=trials, random_state=seed,
                omp_num_threads=1, prediction={"type": "constant"}, **settings,
            )
            began = time.process_time()
            peer.fit(rows[training], np.eye(classes)[data.target[training]], verbose=False)
            answers = peer.predict(rows[held_out], cover=np.zeros(classes)).argmax(axis=1)
            yield Result(float(np.mean(answers == data.target[held_out])), time.process_time() - began, peer.pset_size())


def xcsf_to_reach(data: Any, settings: dict[str, Any], accuracy: float, most_seconds: float) -> Result:
    """Gives up once it has taken longer than `most_seconds`, or has had the most trials."""
    trials = 500
    while True:
        each = list(xcsf_folds(data, settings, trials))
        result = Result(mean(it.accuracy for it in each), 5 * mean(it.seconds for it in each), mean(it.rules for it in each))
        trials += trials // 2
        if result.accuracy >= accuracy or result.seconds > most_seconds or trials > MOST_TRIALS:
            return result


def cell(result: Result) -> str:
    return f"{result.accuracy:.1%}, {result.rules:.0f} rules, {1000 * result.seconds:,.0f} ms"


def compare(name: str, path: Path) -> None:
    data = getattr(datasets, f"load_{name}")()
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([[*data.feature_names, "kind"], *np.column_stack([data.data, data.target])])
    learner = tree.DecisionTreeClassifier(random_state=0)
    of_tree = mean(model_selection.cross_val_score(learner, data.data, data.target, cv=folds(seed)).mean() for seed in SEEDS)
    own = ours(path)
    print(f"{name}\n  scikit-learn's tree: {of_tree:.1%}\n  xcs: {cell(own)}")
    print(f"  xcs with no genetic algorithm: {cell(ours(path, '--set', 'mind.evolution=none'))}")
    for mind in ("sparse-rules", "decision-tree"):
        print(f"  {mind}: {cell(ours(path, '--mind', mind))}")
    for label, choices in (("default", [DEFAULTS]), ("quickest", GRID)):
        results = [xcsf_to_reach(data, settings, own.accuracy, 30 * own.seconds) for settings in choices]
        best = min(results, key=lambda it: (it.accuracy < own.accuracy, it.seconds if it.accuracy >= own.accuracy else -it.accuracy))
        short = ", and still less accurate" if best.accuracy < own.accuracy else ""
        print(f"  xcsf, {label} settings: {cell(best)}: {best.seconds / own.seconds:.0f} times ours{short}", flush=True)


with tempfile.TemporaryDirectory() as folder:
    for name in ("iris", "wine", "breast_cancer"):
        compare(name, Path(folder) / "table.csv")
