"""Measures time and memory at a registry's scale, and compares each with its limit."""

import argparse
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from harness import (
    PQZONE,
    ZONE_HELP,
    Run,
    against,
    pqzone,
    print_machine,
    print_table,
    timed,
    workspace,
    zone_file,
)

MIB = 2**20
Rows = Iterator[list[str]]


def row(what: str, value: float, unit: str, target: float, detail: str = "") -> list[str]:
    shown = f"{value:,.2f}{unit}" + (f" ({detail})" if detail else "")
    return [what, shown, f"{target:g}{unit}", against(value, target, at_most=True)]


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder

    def zone(self, name: str) -> Path:
        return zone_file(name, self.folder)

    def sign(self, zone: str, algorithm: str, out: object) -> Run:
        return pqzone("sign", self.zone(zone), "-a", algorithm, "--denial", "nsec3", "-o", out)

    def compare(self, zone: str, flags: str) -> Run:
        return pqzone("compare", self.zone(zone), *flags.split(), "--json", "--yes")

    def growth(self) -> Rows:
        large = self.options.delegations
        signed = self.folder / "signed"
        seconds: dict[str, list[float]] = {"sign": [], "verify": []}
        for size in (large // 10, large):
            seconds["sign"].append(self.sign(str(size), "ecdsa-p256", signed).seconds)
            seconds["verify"].append(pqzone("verify", signed).seconds)
        signed.unlink()
        for job, (small, big) in seconds.items():
            what = f"`pqzone {job}`: {large:,} delegations ÷ {large // 10:,}"
            yield row(what, big / small, "×", 12, f"{big:.1f} s ÷ {small:.1f} s")

    def memory(self) -> Rows:
        zone, signed = str(self.options.delegations), self.folder / "signed"
        text_bytes = self.zone(zone).stat().st_size
        peaks = {
            "sign": self.sign(zone, "ecdsa-p256", signed).peak_rss_bytes,
            "verify": pqzone("verify", signed).peak_rss_bytes,
            "compare": self.compare(zone, "--denial nsec3 --rounds 2").peak_rss_bytes,
        }
        signed.unlink()
        for command, peak in peaks.items():
            what = f"`pqzone {command}`, {int(zone):,} delegations: peak memory ÷ the unsigned text"
            yield row(what, peak / text_bytes, "×", 1.5, f"{peak / MIB:,.0f} MiB")
        extra = self.sign(zone, "ml-dsa-44", os.devnull).peak_rss_bytes - peaks["sign"]
        yield row("`pqzone sign`: ML-DSA-44's peak memory less ECDSA's", extra / MIB, " MiB", 64)

    def registry(self) -> Rows:
        flags = "--denial nsec,nsec3,nsec3-optout --cpu-level x86-64-v2,x86-64-v3 --mode quick"
        run = self.compare(
            self.options.registry_zone, f"{flags} --rounds {self.options.study_rounds}"
        )
        plan = run.json()["plan"]
        what = f"`{self.options.registry_zone}`, {plan['measurement_count']} quick measurements"
        detail = (
            f"{plan['expected_seconds']['value'] / 60:.1f} min expected; "
            f"peak {run.peak_rss_bytes / MIB:,.0f} MiB"
        )
        yield row(f"{what}, from the text file", run.seconds / 60, " min", 10, detail)

    def help(self) -> Rows:
        seconds = median(timed(PQZONE, "--help").seconds for _ in range(11))
        yield row("`pqzone --help`", seconds, " s", 0.3)


ROWS: dict[str, Callable[[Bench], Rows]] = {
    "help": Bench.help,
    "growth": Bench.growth,
    "memory": Bench.memory,
    "registry": Bench.registry,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; default: all")
    parser.add_argument("--registry-zone", default="nl", help=ZONE_HELP)
    parser.add_argument("--delegations", type=int, default=1_000_000, help="for growth and memory")
    parser.add_argument("--study-rounds", type=int, default=16, help="of quick mode")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")
    with workspace(options.threads) as folder:
        print_machine()
        bench = Bench(options, folder)
        rows = (each for name in options.rows or ROWS for each in ROWS[name](bench))
        print_table(["", "measured", "at most", ""], rows)


if __name__ == "__main__":
    main()
