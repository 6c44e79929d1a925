"""The table of a zone's responses by class, for a report and for `pqzone responses`."""

from pqzone.model.fit import FitCounts, ZoneFit

FIT_LEGEND = (
    "whole: fits UDP. trimmed: fits without optional records. TCP: the resolver must ask again. "
    "unsendable: over 65,535 bytes."
)


def class_table(fit: ZoneFit) -> tuple[list[str], list[list[str]]]:
    """The header and the rows."""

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
    return [*header, "basis"], [*rows, ["all", *counts(fit.total), "", "", "", fit.basis]]
