"""Rewrites the tables of docs/reference/results.md from what `animat reproduce` measured.

    animat reproduce --json > results.json
    python3 scripts/results_tables.py results.json

An experiment's table stands between `<!-- NAME -->` and `<!-- end -->`. Those of other experiments are left alone.
"""

import json
import sys
from itertools import groupby
from pathlib import Path
from typing import TypedDict

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "results.md"
HEADER = "| measure | expected | measured | seeds | result |\n|---|---|---|---|---|\n"
# By kind: what to say if the row holds, and if it does not.
VERDICTS = {
    "target": ("target holds", "target **missed**"),
    "control": ("control holds", "control **meets it**"),
    "paper": ("paper holds", "paper **differs**"),
    "report": ("reported", "reported"),
}


class Source(TypedDict, total=False):
    source: str


class Row(Source):
    experiment: str
    claim: str
    kind: str
    expected: str
    measured: float | None
    seeds: int
    holds: bool
    tuned: bool


def figure(value: float | None) -> str:
    if value is None:
        return "none"
    return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def line(row: Row) -> str:
    claim = row["claim"] + (f" ({row['source']})" if "source" in row else "")
    result = VERDICTS[row["kind"]][not row["holds"]] + (", tuned" if row["tuned"] else "")
    return f"| {claim} | {row['expected']} | {figure(row['measured'])} | {row['seeds']} | {result} |\n"


def main() -> None:
    rows: list[Row] = [row for name in sys.argv[1:] for row in json.loads(Path(name).read_text())]
    page = PAGE.read_text()
    for experiment, own in groupby(rows, key=lambda row: row["experiment"]):
        before, mark, rest = page.partition(f"<!-- {experiment} -->\n")
        if not mark:
            sys.exit(f"{PAGE.name} has no place for the table of {experiment}")
        page = before + mark + HEADER + "".join(map(line, own)) + rest[rest.index("<!-- end -->") :]
    PAGE.write_text(page)


if __name__ == "__main__":
    main()
