"""Runs the engine, for the command line and for the service."""

from pqzone.moved_names import install as _install
from pqzone_worker._moved import MOVED as _MOVED

_install(_MOVED)
