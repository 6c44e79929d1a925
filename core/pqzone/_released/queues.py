"""The first release had a queue for each CPU level. The server now picks a study's host."""

from pqzone.base import CpuLevel


def level_queue(level: CpuLevel) -> str:
    return f"level.{level}"
