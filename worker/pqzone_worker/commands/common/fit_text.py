"""The table of a zone's responses by class, which several commands print."""

from pqzone.model.fit import FitCounts, ZoneFit
from pqzone_worker.terminal import print_table

FIT_LEGEND = (
    "whole: fits UDP. trimmed: fits without optional records. TCP: the resolver must ask again. "
    "unsendable: over 65,535 bytes."
)


def print_classes(fit: ZoneFit) -> None:
    def counts(of: FitCounts) -> list[str]:
        return [f"{n:,}" for n in (of.count, of.whole, of.trimmed, of.tcp, of.unsendable)]

    rows = [
        [
            name,
            *counts(each),
            *(f"{size:,}" for size in (each.min_bytes, each.median_bytes, each.max_bytes)),
            each.basis,
        ]
        for name, each in fit.classes.items()
        if each.count
    ]
    header = ["class", "count", "whole", "trimmed", "TCP", "unsendable", "min", "median", "max"]
    print_table([*header, "basis"], [*rows, ["all", *counts(fit.total), "", "", "", fit.basis]])
