"""One running service, shared by all the tests that do not break it."""

import gzip
import json
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psycopg
import pytest
from service_stack import ZONE, Stack


class Publisher(BaseHTTPRequestHandler):
    """Stands in for the sites that publish zones."""

    def do_GET(self):
        self.server.asked.append(self.path)
        body = gzip.compress(ZONE.encode())
        self.send_response({"/whole": 200, "/short": 200, "/moved": 302}.get(self.path, 404))
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:50] if self.path == "/short" else body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def publisher(tmp_path_factory):
    """An HTTPS server on loopback, with a certificate of its own."""
    folder = tmp_path_factory.mktemp("publisher")
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = "openssl req -x509 -newkey ed25519 -nodes -days 2 -subj /CN=publisher"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    command = [*request.split(), *names, "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.asked, server.certificate = [], certificate
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def stack(tmp_path_factory, publisher):
    home, site = tmp_path_factory.mktemp("stack"), f"https://127.0.0.1:{publisher.server_port}"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # a port of our own that refuses every connection
        urls = {name: f"{site}/{name}" for name in ("whole", "short", "moved", "absent")}
        urls["offline"] = f"https://127.0.0.1:{deaf.getsockname()[1]}/zone"
        listed = [{"id": name, "label": name, "url": url} for name, url in urls.items()]
        running = Stack(
            home,
            public_zones=json.dumps(listed),
            max_upload_bytes=300 << 20,
            max_zone_bytes=20 << 20,
            max_link_what_ifs=6,
            log_level="debug",
        )
        running.environment |= {"SSL_CERT_FILE": str(publisher.certificate), "no_proxy": "*"}
        with running:
            yield running


@pytest.fixture
def empty_database(stack):
    """The URL of a second database in the shared PostgreSQL, as the C locale makes them."""
    with psycopg.connect(stack.database_url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE other TEMPLATE template0 ENCODING SQL_ASCII")
        yield stack.database_url.removesuffix("postgres") + "other"
        connection.execute("DROP DATABASE other WITH (FORCE)")


@pytest.fixture(scope="session")
def zone(stack):
    return stack.upload(name="hush-upload.zone")


@pytest.fixture(scope="session")
def study(stack, zone):
    """The path of a finished study."""
    algorithms = ["ecdsa-p256", "falcon-512", "ml-dsa-44", "custom:100:3000"]
    path = stack.begin(zone, algorithms=algorithms, denials=["nsec", "nsec3"])
    assert stack.settled(path)["state"] == "done"
    return path
