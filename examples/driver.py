"""Drives the animat of a maze: animat run maze4 --driver 'python3 examples/driver.py'"""

import json
import sys

header = json.loads(sys.stdin.readline())  # each role's senses and actions
for line in sys.stdin:  # one line for each decision
    senses = json.loads(line)["senses"]
    food = [way for way, seen in senses.items() if seen == "food"]
    # Take any food in sight, and otherwise let the mind decide.
    print(json.dumps({"action": food[0]} if food else {}), flush=True)
