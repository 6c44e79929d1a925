from typing import Annotated, Any

from typer import Option

from pqzone import catalogue, wording
from pqzone.model.engine import Speed
from pqzone_worker import host
from pqzone_worker.commands.common import options as flags
from pqzone_worker.commands.common.reading import say_standing
from pqzone_worker.terminal import Status, print_facts, print_json, styled


def speed(
    algorithm: flags.AlgorithmFlag,
    seconds: Annotated[
        float, Option(metavar="S", min=0.01, max=3600, help="How long to sign, and to validate.")
    ] = 1,
    cpu_level: flags.Level = "native",
    threads: flags.Threads = None,
    as_json: flags.AsJson = False,
) -> None:
    """Time key generation, signing and validation in the bare library, with no zone."""
    entry = catalogue.find(algorithm)
    host.signing_schemes(algorithm)  # refuses a size-only part before any is timed
    with Status() as status:
        say_standing(algorithm, status)
        status.step(f"Timing {entry.id}")
        timed = [
            host.time_library(part.id, cpu_level, threads, seconds, status.watch)
            for part in catalogue.parts(algorithm)
        ]
    result = {"algorithm": entry.id, "warning": entry.warning, **_together(timed)}
    if as_json:
        print_json(result)
    else:
        print(styled(f"{entry.label} in the bare library, all threads together: measured", "bold"))
        _print_result(result)


def _together(parts: list[Speed]) -> dict[str, Any]:
    """A message under A+B needs a signature of each, so their times add up."""
    values = [part.model_dump(mode="json") for part in parts]
    rates = ("signs_per_second", "verifies_per_second")
    sums = ("keygen_seconds", "fixed_sign_seconds", "fixed_verify_seconds", "signature_bytes")
    return {
        **{name: 1 / sum(1 / value[name] for value in values) for name in rates},
        **{name: sum(value[name] for value in values) for name in sums},
        "machine": values[0]["machine"],
    }


def _print_result(result: dict[str, Any]) -> None:
    def rate(per_second: float, fixed_seconds: float) -> str:
        ladder = f", and {wording.duration(fixed_seconds)} for each ladder" if fixed_seconds else ""
        return f"{per_second:,.{0 if per_second >= 100 else 1}f} a second{ladder}"

    print_facts(
        [
            ("signing", rate(result["signs_per_second"], result["fixed_sign_seconds"])),
            ("validation", rate(result["verifies_per_second"], result["fixed_verify_seconds"])),
            ("making a key", wording.duration(result["keygen_seconds"])),
            ("signature", f"{result['signature_bytes']:,.0f} bytes on average"),
            ("machine", host.describe(result["machine"])),
        ]
    )
