"""Runs one study on a quiet machine and again beside bursts of other work, and compares the times.

Each of the other processes computes over a few megabytes for a random time, and then sleeps.
"""

import argparse
import hashlib
import multiprocessing
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from harness import (
    ZONE_HELP,
    against,
    pqzone,
    print_machine,
    print_table,
    say,
    workspace,
    zone_file,
)

BASELINE = "ecdsa-p256"
RATIO_LIMIT_PERCENT = 15
SECONDS_LIMIT_PERCENT = 30
BURST_SECONDS = (0.02, 0.4)
WORKING_BYTES = 4 << 20

Cells = dict[str, Any]


def work_in_bursts(seed: int) -> None:
    generator = random.Random(seed)
    data = generator.randbytes(WORKING_BYTES)
    while True:
        end = time.monotonic() + generator.uniform(*BURST_SECONDS)
        while time.monotonic() < end:
            hashlib.md5(data).digest()
        time.sleep(generator.uniform(*BURST_SECONDS))


@contextmanager
def other_work(count: int) -> Iterator[None]:
    processes = [
        multiprocessing.Process(target=work_in_bursts, args=(seed,), daemon=True)
        for seed in range(count)
    ]
    for process in processes:
        process.start()
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.join()


def rows(quiet: Cells, busy: Cells) -> Iterator[list[str]]:
    for algorithm, cell in busy.items():
        for job in ("sign", "verify"):
            seconds, ratio = (
                (cell[name]["value"] / quiet[algorithm][name]["value"] - 1) * 100
                for name in (f"{job}_seconds", f"{job}_ratio")
            )
            worst = max(abs(seconds) / SECONDS_LIMIT_PERCENT, abs(ratio) / RATIO_LIMIT_PERCENT)
            yield [
                f"{algorithm}, {job}",
                f"{quiet[algorithm][job]['corrected_rounds']} and {cell[job]['corrected_rounds']}",
                f"{seconds:+.1f}%",
                "" if algorithm == BASELINE else f"{ratio:+.1f}%",
                against(worst, 1, at_most=True),
            ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--zone", default="root-like", help=ZONE_HELP)
    parser.add_argument("--algorithms", default="falcon-512,mayo-2,ml-dsa-44", help="beside ECDSA")
    parser.add_argument("--modes", default="full,quick")
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--processes", type=int, default=6, help="that work in bursts")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    with workspace(options.threads) as folder:
        print_machine()
        zone = zone_file(options.zone, folder)

        def study(mode: str) -> Cells:
            flags = ["-a", options.algorithms, "--mode", mode, "--rounds", options.rounds]
            report = pqzone("compare", zone, *flags, "--seed", 1, "--json", "--yes").json()
            return {cell["algorithm"]: cell for cell in report["cells"]}

        for mode in options.modes.split(","):
            say(f"{mode} mode, quiet")
            quiet = study(mode)
            say(f"{mode} mode, beside {options.processes} processes")
            with other_work(options.processes):
                busy = study(mode)
            header = [
                f"`{options.zone}`, {mode} mode",
                f"corrected of {options.rounds} rounds, quiet and busy",
                "seconds differ by",
                "ratio to ECDSA differs by",
                f"within {SECONDS_LIMIT_PERCENT}% and {RATIO_LIMIT_PERCENT}%",
            ]
            print_table(header, rows(quiet, busy))


if __name__ == "__main__":
    main()
