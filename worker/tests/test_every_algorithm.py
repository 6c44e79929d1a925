import base64
import json

import pytest
from signed_zones import TINY, pqzone, records, result_of, sign, write

from pqzone import catalogue
from pqzone_worker import host
from pqzone_worker.libcrypto import find_libcrypto

# What liboqs 0.13 and OpenSSL 3.0 lack. Every other entry must run.
MAY_BE_MISSING = ("slh-dsa", "snova", "hawk", "sqisign", "antrag", "fn-dsa")


@pytest.mark.parametrize("algorithm", catalogue.algorithms(), ids=lambda each: each.id)
def test_it_signs_validates_and_rejects_a_change_or_else_says_why_not(tmp_path, algorithm):
    zone = write(tmp_path, TINY)
    if algorithm.id not in host.runnable_ids():
        assert algorithm.family in MAY_BE_MISSING or algorithm.id.endswith(("-r3", "-mtl"))
        refused = pqzone("sign", zone, "-a", algorithm.id, "-o", tmp_path / "signed")
        assert (refused.returncode, "size-only" in refused.stderr) == (2, True)
        assert not (tmp_path / "signed").exists()
        return
    signed, _ = sign(zone, algorithm.id, "--keys", "csk")
    assert result_of(pqzone("verify", signed, "--json"))["signatures"] == 4

    [key] = [words for words in records(signed) if words[3] == "DNSKEY"]
    [rrsig] = [words for words in records(signed) if words[3:5] == ["RRSIG", "NS"]]
    assert int(key[6]) == int(rrsig[5]) == algorithm.number
    assert len(base64.b64decode(key[7])) == algorithm.public_key_bytes
    if not (algorithm.variable_length or algorithm.mtl):
        assert len(base64.b64decode(rrsig[12])) == algorithm.signature_bytes

    signed.write_text(signed.read_text().replace("NS ns.example.net.", "NS ns.example.org."))
    altered = pqzone("verify", signed, "--json")
    errors = json.loads(altered.stdout)["errors"]
    assert altered.returncode == 1
    assert [(error["owner"], error["type"]) for error in errors] == [("example.", "NS")]


def test_slh_dsa_runs_through_the_named_openssl_and_is_not_sphincs(tmp_path, monkeypatch):
    library = find_libcrypto()
    if library is None:
        pytest.skip("needs an OpenSSL 3.5 beside the system's, which scripts/setup gets from conda")
    link = tmp_path / "a folder: with awkward characters" / "libcrypto.so.3"
    link.parent.mkdir()
    link.symlink_to(library)
    monkeypatch.setenv("PQZONE_LIBCRYPTO", str(link))

    signed, result = sign(write(tmp_path, TINY), "slh-dsa-sha2-128s", "--keys", "csk")
    assert tuple(map(int, result["machine"]["openssl"].split(".")[:2])) >= (3, 5)
    assert pqzone("verify", signed).returncode == 0
    number = catalogue.find("slh-dsa-sha2-128s").number
    assert pqzone("verify", signed, "--number", f"{number}=sphincs-sha2-128s").returncode == 1


def test_a_wrong_libcrypto_setting_is_named_and_spares_the_classical_algorithms(monkeypatch):
    monkeypatch.setenv("PQZONE_LIBCRYPTO", "/bin/sh")
    refused = pqzone("speed", "-a", "slh-dsa-sha2-128s")
    assert (refused.returncode, "PQZONE_LIBCRYPTO" in refused.stderr) == (2, True)
    assert pqzone("speed", "-a", "ed25519", "--seconds", 0.01).returncode == 0
