"""Signs and validates one zone with pqzone, Knot, BIND and ldns by turns, and prints the ratios.

ECDSA P-256, NSEC3 without salt or iterations, a KSK and a ZSK. Each time is a whole command, text
in and text out. Every validator gets the zone that pqzone signed.
"""

import argparse
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from harness import (
    ZONE_HELP,
    Run,
    against,
    pqzone,
    print_machine,
    print_table,
    say,
    timed,
    workspace,
    zone_file,
)

TARGETS = {"sign": 2.3, "validate": 2.2}
PACKAGES = {
    "kzonesign": "knot-dnssecutils",
    "keymgr": "knot",
    "dnssec-signzone": "bind9-utils",
    "ldns-signzone": "ldnsutils",
    "openssl": "openssl",
}
KNOT_CONFIG = """\
database:
  storage: {folder}/knot
policy:
  - id: bench
    manual: on
    algorithm: ecdsap256sha256
    nsec3: on
    nsec3-iterations: 0
    nsec3-salt-length: 0
    cds-cdnskey-publish: none
    signing-threads: {threads}
zone:
  - domain: {origin}
    file: {zone}
    journal-content: none
    dnssec-policy: bench
    {job}: on
"""

Commands = dict[str, Callable[[], Run]]


def program(name: str) -> str:
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return path or sys.exit(f"{name} is missing. Install the package {PACKAGES[name]}.")


def fairly(signer: Callable[[], Run], output: Path, counts: set[int]) -> Run:
    """Spares a signer the cost of replacing a file, and holds it to the others' amount of work."""
    output.unlink(missing_ok=True)
    run = signer()
    counts.add(int(timed("grep", "-cE", r"\sRRSIG\s+[A-Z0-9]+\s+13\s", output).output))
    if len(counts) > 1:
        sys.exit(f"The signers made different numbers of signatures: {sorted(counts)}.")
    return run


def commands(zone: Path, origin: str, threads: int, folder: Path) -> dict[str, Commands]:
    """Each job's command for each tool, with the peers' keys made beforehand."""
    ours, theirs = folder / "pqzone.signed", folder / "out" / zone.name
    for name in ("knot", "bind", "ldns", "out"):
        (folder / name).mkdir()
    signing, validating = folder / "sign.conf", folder / "validate.conf"
    settings = {"folder": folder, "threads": threads, "origin": origin}
    signing.write_text(KNOT_CONFIG.format(zone=zone, job="dnssec-signing", **settings))
    validating.write_text(KNOT_CONFIG.format(zone=ours, job="dnssec-validation", **settings))

    ldns_keys = []
    for is_ksk in (True, False):
        role = "ksk=yes" if is_ksk else "ksk=no"
        timed(program("keymgr"), "-c", signing, origin, "generate", "algorithm=13", role)
        timed("dnssec-keygen", "-K", folder / "bind", "-a", 13, *["-fKSK"] * is_ksk, origin)
        made = timed("ldns-keygen", "-a", 13, *["-k"] * is_ksk, origin, cwd=folder / "ldns")
        ldns_keys.append(folder / "ldns" / made.output.strip())

    knot = program("kzonesign")
    bind = f"-n {threads} -S -P -x -O full -3 - -H 0 -K bind -d bind -o {origin}".split()
    sign = f"-a ecdsa-p256 --denial nsec3 --threads {threads} --json".split()
    by_ldns = ["ldns-signzone", "-n", "-t", 0, "-f", theirs, zone, *ldns_keys]
    signers: Commands = {
        "pqzone": lambda: pqzone("sign", zone, *sign, "-o", ours),
        "Knot": lambda: timed(knot, "-c", signing, "-o", theirs.parent, origin),
        "BIND": lambda: timed("dnssec-signzone", *bind, "-f", theirs, zone, cwd=folder),
        "ldns": lambda: timed(*by_ldns),
    }
    counts: set[int] = set()
    return {
        "sign": {
            tool: partial(fairly, signer, ours if tool == "pqzone" else theirs, counts)
            for tool, signer in signers.items()
        },
        "validate": {
            "pqzone": lambda: pqzone("verify", ours, "--threads", threads),
            "Knot": lambda: timed(knot, "-c", validating, "-v", origin),
            "BIND": lambda: timed("dnssec-verify", "-x", "-o", origin, ours),
            "ldns": lambda: timed("ldns-verify-zone", ours),
        },
    }


def openssl_rates(threads: int, seconds: int) -> dict[str, float]:
    run = timed("openssl", "speed", "-elapsed", "-multi", threads, "-seconds", seconds, "ecdsap256")
    signs, verifies = run.output.splitlines()[-1].split()[-2:]
    return {"sign": float(signs), "validate": float(verifies)}


def versions() -> str:
    def number(*command: str) -> str:
        found = re.search(r"\d+\.\d+\.\d+", timed("sh", "-c", '"$@" 2>&1', "-", *command).output)
        return found[0] if found else "?"

    return (
        f"Knot {number(program('kzonesign'), '-V')}, BIND {number('dnssec-signzone', '-V')}, "
        f"ldns {number('ldns-signzone', '-v')}"
    )


def report(job: str, runs: dict[str, list[Run]], bare_seconds: float) -> list[str]:
    """Prints one job's table, and returns its row of the summary."""
    seconds = {tool: median(run.seconds for run in done) for tool, done in runs.items()}
    rows = [
        [
            tool,
            f"{seconds[tool]:.2f}",
            f"{min(run.seconds for run in done):.2f}–{max(run.seconds for run in done):.2f}",
            f"{seconds[tool] / seconds['pqzone']:.2f}×",
            f"{max(run.peak_rss_bytes for run in done) / 2**20:,.0f}",
        ]
        for tool, done in runs.items()
    ]
    bare_ratio = f"{bare_seconds / seconds['pqzone']:.2f}×"
    rows.append(["`openssl speed`, signatures only", f"{bare_seconds:.2f}", "", bare_ratio, ""])
    print_table([job, "median s", "range", "time ÷ pqzone's", "peak MiB"], rows)

    fastest = min((tool for tool in seconds if tool != "pqzone"), key=seconds.__getitem__)
    gain = seconds[fastest] / seconds["pqzone"]
    ceiling = seconds[fastest] / bare_seconds
    outcome = against(gain, TARGETS[job], at_most=False)
    return [job, fastest, f"{gain:.2f}×", f"{ceiling:.2f}×", f"{TARGETS[job]}×", outcome]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--zone", default="nu", help=ZONE_HELP)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--peers", default="Knot,BIND,ldns", help="which to run")
    parser.add_argument("--openssl-seconds", type=int, default=3)
    options = parser.parse_args()
    wanted = ["pqzone", *options.peers.lower().split(",")]
    for name in PACKAGES:
        program(name)

    runs: dict[str, dict[str, list[Run]]] = {job: defaultdict(list) for job in TARGETS}
    rates = []
    with workspace(options.threads) as folder:
        zone = zone_file(options.zone, folder)
        summary = pqzone("inspect", zone, "--json").json()
        jobs = commands(zone, summary["origin"], options.threads, folder)
        for turn in range(options.rounds):
            for job, tools in jobs.items():
                names = [tool for tool in tools if tool.lower() in wanted]
                first = turn % len(names)  # by turns, so that drift favours nobody
                for tool in names[first:] + names[:first]:
                    runs[job][tool].append(run := tools[tool]())
                    say(f"round {turn + 1}: {tool}, {job}: {run.seconds:.2f} s")
            rates.append(openssl_rates(options.threads, options.openssl_seconds))
        print_machine()

    signatures = runs["sign"]["pqzone"][0].json()["signatures"]
    print(
        f"Zone `{options.zone}`: {summary['records']:,} records, {signatures:,} signatures. "
        f"{options.rounds} rounds. {versions()}. "
        "ldns and BIND's validator have no setting for threads.\n"
    )
    rows = [report(job, runs[job], signatures / median(r[job] for r in rates)) for job in runs]
    header = ["job", "fastest peer", "pqzone is faster by", "at `openssl speed`", "target", ""]
    print_table(header, rows)


if __name__ == "__main__":
    main()
