"""Turns the broker's address into Celery's settings, the same way for the API and its workers.

    redis://:PASSWORD@HOST:6379/0
    rediss://:PASSWORD@HOST:6380/0?ssl_ca_certs=/etc/ssl/our-ca.pem
    sentinel://:PASSWORD@HOST:26379/0;sentinel://HOST2:26379?master_name=NAME

`rediss` and `sentinels` use TLS.
"""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pqzone.errors import InputError

SCHEMES = ("redis", "rediss", "sentinel", "sentinels")
TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs", "ssl_check_hostname")
SENTINEL_OPTIONS = ("master_name", "sentinel_username", "sentinel_password")
DEFAULT_MASTER = "mymaster"  # as in the sentinel.conf that Redis comes with
FORMS = "Write it as redis://:PASSWORD@HOST:6379/0, or see docs/service.md for TLS and Sentinel."


def celery_settings(url: str, transport_options: Mapping[str, Any]) -> dict[str, Any]:
    """Refuses an address that cannot be used. No message repeats it, since it holds a password."""
    scheme, addresses, options = _parse(url)
    secure = scheme in ("rediss", "sentinels")
    tls = _tls_options(options) if secure else {}
    transport = dict(transport_options)
    if scheme.startswith("sentinel"):
        transport["master_name"] = options.get("master_name", DEFAULT_MASTER)
        transport["sentinel_kwargs"] = {
            **{name: value for name, value in transport_options.items() if "socket" in name},
            "username": options.get("sentinel_username"),
            "password": options.get("sentinel_password"),
            "ssl": secure,
            **tls,
        }
    plain = "sentinel" if scheme.startswith("sentinel") else "redis"
    broker_url = ";".join(f"{plain}://{address}" for address in addresses)
    return {
        # Celery prefers CELERY_BROKER_URL in the environment to `broker_url`, but not to these.
        "broker_read_url": broker_url,
        "broker_write_url": broker_url,
        "broker_use_ssl": tls,
        "broker_transport_options": transport,
    }


def _parse(url: str) -> tuple[str, list[str], dict[str, str]]:
    """The scheme, each server as `[USER]:PASSWORD@HOST:PORT/DATABASE`, and the options."""
    try:
        parts = [urlsplit(each) for each in re.split(r";(?=\w+://)", url.strip())]
        usable = all(part.hostname and part.port != 0 for part in parts)
    except ValueError:
        usable = False
    if not usable or {part.scheme for part in parts} not in [{each} for each in SCHEMES]:
        raise InputError("The broker's address is not a Redis URL.", FORMS)
    scheme = parts[0].scheme
    options = {name: value for part in parts for name, value in parse_qsl(part.query)}
    allowed = TLS_OPTIONS * (scheme in ("rediss", "sentinels"))
    allowed += SENTINEL_OPTIONS * scheme.startswith("sentinel")
    if unknown := sorted(set(options) - set(allowed)):
        raise InputError(f"A {scheme}:// address does not take the option {unknown[0]}.", FORMS)
    # The password and the database are the master's, so they need to be written only once.
    login = next((part.netloc.rpartition("@")[0] + "@" for part in parts if "@" in part.netloc), "")
    database = next((part.path for part in parts if part.path.strip("/")), "/0")
    hosts = [part.netloc.rpartition("@")[2] for part in parts]
    return scheme, [f"{login}{host}{database}" for host in hosts], options


def _tls_options(options: Mapping[str, str]) -> dict[str, Any]:
    """The server's certificate and name are verified, unless the address says otherwise."""
    requirement = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if requirement not in ("required", "optional", "none"):
        raise InputError("ssl_cert_reqs must be required, optional or none.", FORMS)
    check_name = options.get("ssl_check_hostname", "true").lower() != "false"
    return {
        **{name: options[name] for name in TLS_OPTIONS if name in options},
        "ssl_cert_reqs": requirement,
        "ssl_check_hostname": check_name and requirement != "none",
    }
