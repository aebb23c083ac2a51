"""Runs each rule base under a folder against the table (.fld) of the same name beside it.

    python3 scripts/beside_fuzzylite.py /usr/share/doc/fuzzylite/examples
    python3 scripts/beside_fuzzylite.py pyfuzzylite-8.0.6/fuzzylite/examples --dialect 8

Further arguments go to `animat fuzzy`, which is $ANIMAT or else the release build.
"""

import math
import os
import subprocess
import sys
from pathlib import Path

ANIMAT = os.environ.get("ANIMAT", "target/release/animat")
TOLERANCE = 1e-4


def columns(text: str) -> dict[str, list[float]]:
    header, *rows = (line.split() for line in text.strip().splitlines())
    return {name: [float(row[index]) for row in rows] for index, name in enumerate(header)}


def agree(ours: float, theirs: float) -> bool:
    both_nan = math.isnan(ours) and math.isnan(theirs)
    return both_nan or math.isclose(ours, theirs, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


def fault(base: Path, options: list[str]) -> str | None:
    table = base.with_suffix(".fld")
    command = [ANIMAT, "fuzzy", str(base), "--inputs", str(table), *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        return done.stderr.strip()
    ours = columns(done.stdout)
    for name, column in columns(table.read_text()).items():
        wrong = sum(not agree(a, b) for a, b in zip(ours[name], column, strict=True))
        if wrong:
            note = "with a note" if "note:" in done.stderr else "in silence"
            return f"{wrong} values of {name} differ, {note}"
    return None


def main() -> None:
    folder, *options = sys.argv[1:]
    bases = [base for base in sorted(Path(folder).rglob("*.fll")) if base.with_suffix(".fld").exists()]
    faults = {base: found for base in bases if (found := fault(base, options))}
    for base, found in faults.items():
        print(f"{base.name}: {found}")
    print(f"{len(bases) - len(faults)} of {len(bases)} agree")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
