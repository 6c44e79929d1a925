"""The terminal's sections, from the time when each printed itself."""

from collections.abc import Callable

from pqzone.export import sections
from pqzone.model.report import Report
from pqzone_worker.commands.study.report_text import print_blocks


def _printer(name: str) -> Callable[[Report], None]:
    return lambda report: print_blocks(sections.SECTIONS[name].blocks(report))


_NAMES = "levels limits fit budget rollovers traffic delivery operations statistics lab"
SECTIONS = {name: _printer(name) for name in _NAMES.split()}
