#!/usr/bin/env python3
"""Reads the log of CTest's last run in a build folder. Prints the longest tests and every reason
for a skip, saves each test's time in test-times.tsv, and fails on a skip that CI does not expect.
"""
import re
import sys
from collections import Counter
from pathlib import Path

# What a Debian machine with all of ./dev's packages may still lack.
EXPECTED = re.compile("|".join([
    "GLC_DATA",
    "needs the packages of ./dev python",
    "which this processor cannot run",
    "this driver computes the same without precise",
    "left to the run without sanitizers"]))


def main(build: Path) -> None:
    logs = build / "Testing" / "Temporary"
    log = (logs / "LastTest.log").read_text(errors="replace")
    not_run = logs / "LastTestsDisabled.log"
    skipped = set(re.findall(r":(.+)", not_run.read_text())) if not_run.exists() else set()

    times: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    unexpected = []
    test = r"^\d+/\d+ Test: (\S+)$(.*?)^Test time = +([\d.]+) sec"
    for name, output, seconds in re.findall(test, log, re.MULTILINE | re.DOTALL):
        times[name] = round(1000 * float(seconds))
        given = re.findall(r"(?:^|\.\.\. )skipped:? '?(.+?)'?$", output, re.MULTILINE)
        # A test that CMake has disabled has no command.
        if name in skipped and not given and 'Command: ""' not in output:
            given = ["no reason was printed"]
        for reason in given:
            expected = EXPECTED.search(reason)
            reasons[expected[0] if expected else reason] += 1
            unexpected += [] if expected else [f"{name} was skipped unexpectedly: {reason}"]

    ranking = [f"{ms / 1000:.2f}\t{name}\n" for name, ms in times.most_common()]
    (build / "test-times.tsv").write_text("".join(ranking))
    print("The longest tests, in seconds:\n" + "".join(ranking[:10]))
    print("Skips:\n" + "".join(f"{count}\t{reason}\n" for reason, count in reasons.most_common()))
    sys.exit(("\n".join(unexpected) or None) if times else "the log holds no test")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
