"""Counts how often each task had to wait, and for what.

PYTHONPATH=$(trc path python) python3 count_blocking.py dump.bin
"""

import sys
from collections import Counter

import trc

waits = Counter(
    (event.context, event.kind, event.object)
    for event in trc.open(*sys.argv[1:])
    if event.args.get("result") == "blocked"
)
for (task, call, target), count in waits.most_common():
    print(f"{count:5}  {task} in {call} on {target}")
