"""Released names of the timing analysis."""

from collections.abc import Sequence

from pqzone.analysis.timing.duration import Cost, spec_cost
from pqzone.base import CpuLevel
from pqzone.catalogue import Catalogue
from pqzone.model.study import LibrarySpeed


def cost_of(algorithm_id: str, level: CpuLevel, speeds: Sequence[LibrarySpeed]) -> Cost:
    return spec_cost(Catalogue.current().spec(algorithm_id), "csk", level, speeds)
