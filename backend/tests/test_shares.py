"""A link opens one report, without the zone's names, until it expires or is revoked."""

import asyncio
import threading
from itertools import count

from service_stack import PATIENCE_SECONDS, eventually

from pqzone_server.kit.batching import Batcher

FORMS = ["", "/report.csv", "/report.md", "/link"]


def test_a_link_keeps_the_view_and_its_reader_can_move_the_what_ifs(stack, study):
    response = stack.api.post(f"{study}/shares", json={"view": "udp_size=1400&sort=size"})
    share, reader = response.json(), stack.client()
    assert response.status_code == 201
    assert share["url"] == f"{stack.url}/s/{share['token']}?udp_size=1400&sort=size"
    assert reader.get(f"/shared/{share['token']}/link").json()["view"] == "udp_size=1400&sort=size"
    report = reader.get(f"/shared/{share['token']}", params={"udp_size": 4096}).json()
    own = stack.get(f"{study}/report", udp_size=4096)
    assert (report["shared"], report["fit"][0]["udp_size"]) == (True, 4096)
    assert (report["cells"], report["verdicts"]) == (own["cells"], own["verdicts"])


def test_no_name_below_the_apex_is_in_anything_shared(stack, study):
    own = stack.api.get(f"{study}/report").text
    assert "hush-www" in own, "the search can find a name"
    token = stack.api.post(f"{study}/shares").json()["token"]
    for form in FORMS:
        response = stack.client().get(f"/shared/{token}{form}")
        assert response.status_code == 200
        assert "hush" not in f"{response.text}{response.headers}".lower()


def test_an_expired_link_and_a_revoked_one_say_which_they_are(stack, study):
    reader = stack.client()
    brief = stack.post(f"{study}/shares", expires_in_seconds=1)
    lasting = stack.post(f"{study}/shares", expires_in_seconds=None)
    assert lasting["expires_at"] is None
    assert reader.get(f"/shared/{lasting['token']}").status_code == 200
    assert stack.api.delete(f"/shares/{lasting['id']}").status_code == 204
    eventually(lambda: reader.get(f"/shared/{brief['token']}/link").status_code == 410)
    for share, state in ((brief, "expired"), (lasting, "revoked")):
        for form in FORMS:
            response = reader.get(f"/shared/{share['token']}{form}")
            assert (response.status_code, response.json()["code"]) == (410, state)
    assert [share["state"] for share in stack.get("/shares", limit=2)["items"]] == [
        "revoked",
        "expired",
    ]
    assert reader.get(f"/shared/{brief['token'][:-1]}").status_code == 404


def test_readers_share_a_lookup_but_never_one_that_began_before_they_asked():
    async def scenario():
        batcher, numbers = Batcher(threads=1), count(1)
        began, go_on = threading.Event(), threading.Event()

        def look_up():
            began.set()
            assert go_on.wait(PATIENCE_SECONDS)
            return next(numbers)

        def ask(key):
            return asyncio.create_task(batcher.get(key, look_up))

        early = ask("link")
        await asyncio.to_thread(began.wait)
        leaver, *late = (ask(key) for key in ("link", "link", "link", "another"))
        await asyncio.sleep(0)
        leaver.cancel()
        go_on.set()
        return await asyncio.gather(early, *late)

    assert asyncio.run(scenario()) == [1, 2, 2, 3]
