"""The REST API, the page and `pqzone up`."""

from pqzone.moved_names import install as _install
from pqzone_server._moved import MOVED as _MOVED

_install(_MOVED)
