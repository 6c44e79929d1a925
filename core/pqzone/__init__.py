"""The model, the catalogue and the analysis: no database, queue or subprocess."""

from pqzone._moved import MOVED as _MOVED
from pqzone.moved_names import install as _install

_install(_MOVED)
