"""`pqzone sample`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pqzone import wording
from pqzone.errors import InputError
from pqzone.samples import SAMPLES, Sample, find_sample
from pqzone_worker.commands.common.options import AsJson
from pqzone_worker.terminal import Status, print_json, print_paragraph, print_table


def sample(
    name: Annotated[
        str | None, Argument(metavar="[ID]", help="The zone to write. Without it, list them.")
    ] = None,
    out: Annotated[
        str, Option("-o", "--out", metavar="FILE", help="Where to write; - is standard output.")
    ] = "-",
    as_json: AsJson = False,
) -> None:
    """List the built-in zones, or write one. All are synthetic, and the same every time."""
    if name is None:
        _list(as_json)
    elif out == "-":
        sys.stdout.buffer.writelines(find_sample(name).chunks())
    else:
        _write(find_sample(name), Path(out))


def _list(as_json: bool) -> None:
    if as_json:
        fields = [asdict(each) for each in SAMPLES.values()]
        print_json([{k: v for k, v in each.items() if k != "text"} for each in fields])
        return
    rows = [
        [s.id, f"~{wording.size(s.approximate_bytes)}", s.description] for s in SAMPLES.values()
    ]
    print_table(["id", "size", "synthetic zone"], rows)
    print()
    print_paragraph("Any command reads one as sample:ID, as in `pqzone compare sample:root-like`.")


def _write(chosen: Sample, path: Path) -> None:
    try:
        file = path.open("wb")
    except OSError as error:
        remedy = "Check the path and its permissions."
        raise InputError(f"{error.strerror}.", remedy, file=str(path)) from None
    try:
        with file, Status() as status:
            written = 0
            for chunk in chosen.chunks():
                written += file.write(chunk)
                status.step(f"Writing {path}", min(written / chosen.approximate_bytes, 1))
    except BaseException:
        if path.is_file() and not path.is_symlink():
            path.unlink()  # half a zone would still read as a zone
        raise
