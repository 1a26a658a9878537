"""Times `tablepro-contract diff` beside jsoncompat, on two catalogs and on multiples of them.

usage: beside_jsoncompat.py BINARY OLD.json NEW.json

Run it with a Python that has jsoncompat. Each time is the median for a whole process, start-up included.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 15

# jsoncompat compares two schemas, so this pairs the tools for it and skips those that are equal.
PEER = """
import json, sys, jsoncompat
old, new = ({tool["name"]: tool for tool in json.load(open(path))["tools"]} for path in sys.argv[1:])
broken = old.keys() - new.keys()
for name in old.keys() & new.keys():
    for key, role in ("inputSchema", "deserializer"), ("outputSchema", "serializer"):
        was, now = old[name].get(key, {}), new[name].get(key, {})
        try:
            if was != now and not jsoncompat.check_compat(json.dumps(was), json.dumps(now), role):
                broken.add(name)
        except ValueError:
            broken.add(name)
print(sorted(broken))
"""


def milliseconds(command: list[str]) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        times.append(time.perf_counter() - start)
        if done.stderr:
            sys.exit(done.stderr)
    return statistics.median(times) * 1000


def multiply(source: str, copies: int, target: Path) -> int:
    tools = json.loads(Path(source).read_text(encoding="utf-8"))["tools"]
    many = [
        {**tool, "name": f"{tool['name']}_{copy}"}
        for copy in range(copies)
        for tool in tools
    ]
    target.write_text(json.dumps({"tools": many}), encoding="utf-8")
    return len(many)


def main(binary: str, old: str, new: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "old.json"), Path(folder, "new.json")
        for copies in (1, 10, 100):
            multiply(old, copies, before)
            count = multiply(new, copies, after)
            ours = milliseconds([binary, "diff", str(before), str(after)])
            peer = milliseconds([sys.executable, "-c", PEER, str(before), str(after)])
            print(
                f"{count:>6} tools: tablepro-contract {ours:.1f} ms, jsoncompat {peer:.1f} ms"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
