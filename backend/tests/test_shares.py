"""A link opens one report, without the zone's names, until it expires or is revoked."""

import asyncio
import threading
from itertools import count

import pytest
from service_stack import PATIENCE_SECONDS, eventually

from pqzone_server.kit.crowds.batching import Batcher

FORMS = ["", "/report.csv", "/report.md", "/report.html", "/link"]


def test_a_link_keeps_the_view_and_its_reader_can_move_the_what_ifs(stack, study):
    response = stack.api.post(f"{study}/shares", json={"view": "udp_size=1400&sort=size"})
    share, reader = response.json(), stack.client()
    assert response.status_code == 201
    assert share["url"] == f"{stack.url}/s/{share['token']}?udp_size=1400&sort=size"
    assert reader.get(f"/shared/{share['token']}/link").json()["view"] == "udp_size=1400&sort=size"
    report = reader.get(f"/shared/{share['token']}", params={"udp_size": 4096}).json()
    own = stack.get(f"{study}/report", udp_size=4096)
    assert (report["shared"], report["fit"][0]["udp_size"]) == (True, 4096)
    assert report["verdicts"] == own["verdicts"]
    for figure in ("sign_seconds", "verify_ratio", "wire_bytes"):
        assert [cell[figure] for cell in report["cells"]] == [cell[figure] for cell in own["cells"]]


def test_no_name_below_the_apex_is_in_anything_shared(stack, study):
    own = stack.api.get(f"{study}/report").text
    assert "hush-www" in own, "the search can find a name"
    assert "hush" not in stack.api.get(f"{study}/report.html").text
    assert "hush-www" in stack.api.get(f"{study}/report.html?names=true").text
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


def test_a_links_expiry_changes_in_place_and_its_list_says_whose_it_is(stack, study):
    share = stack.post(f"{study}/shares", view="udp_size=1400&tab=sizes", label="For the board")
    path, reader = f"/shares/{share['id']}", stack.client()
    assert (share["last_used_at"], share["what_ifs"]) == (None, {"udp_size": "1400"})
    assert stack.patch(path, expires_in_seconds=None)["expires_at"] is None
    assert "board" not in reader.get(f"/shared/{share['token']}/link").raise_for_status().text
    [listed] = stack.get("/shares", limit=1, state="active")["items"]
    assert (listed["id"], listed["label"]) == (share["id"], "For the board")
    assert (listed["made_by"], bool(listed["last_used_at"])) == ("PQZONE_ADMIN_TOKEN", True)
    stack.patch(path, expires_in_seconds=1)
    eventually(lambda: reader.get(f"/shared/{share['token']}/link").status_code == 410)
    stack.api.delete(path)
    assert stack.api.patch(path, json={"expires_in_seconds": None}).status_code == 410


def test_a_link_and_a_file_carry_the_senders_note_or_else_the_studys(stack, zone):
    path = stack.sized(zone, note="From the study")
    for body, note in (({}, "From the study"), ({"note": "See <b>this"}, "See <b>this")):
        token = stack.post(f"{path}/shares", **body)["token"]
        assert stack.client().get(f"/shared/{token}").json()["note"] == note
    page = stack.api.get(f"{path}/report.html", params={"note": "See <b>this"}).text
    assert "See &lt;b&gt;this" in page and "<b>this" not in page
    stack.patch(path, note=None)
    assert stack.get(f"{path}/report")["note"] is None


@pytest.mark.parametrize(
    "view", ["udp_size=banana", "udp_size=100", "udpsize=1400", "baseline=mayo-2", "search=hush"]
)
def test_a_view_that_its_readers_could_not_open_is_refused(stack, study, view):
    problem = stack.api.post(f"{study}/shares", json={"view": view}).json()
    assert (problem["status"], problem["errors"][0]["field"]) == (422, "view")


def test_a_view_that_was_stored_unchecked_opens_without_its_bad_parts(stack, study):
    share = stack.post(f"{study}/shares")
    view = "udp_size=banana&cookies=1&secret=hush-www"
    stack.sql("UPDATE shares SET view = %s WHERE id = %s", view, share["id"])
    assert stack.client().get(f"/shared/{share['token']}/link").json()["view"] == "cookies=1"


def test_a_bare_link_opens_the_senders_view_and_a_mangled_one_gets_the_page(stack, study):
    share, reader = stack.post(f"{study}/shares", view="udp_size=1400"), stack.client()
    bare, page = f"{stack.url}/s/{share['token']}", reader.get(stack.url).text
    assert reader.get(bare, follow_redirects=True).url == share["url"]
    for mangled in (f"{bare}.", f"{bare}).html", f"{bare}/report.csv", bare[:-3], f"{bare}%00"):
        assert reader.get(mangled).text == page


def test_revoking_a_token_can_close_its_links(stack, study):
    for revoke_links, status in ((False, 200), (True, 410)):
        made = stack.post("/tokens", name="leaver")
        token = stack.client(made["token"]).post(f"{study}/shares").json()["token"]
        assert stack.get("/tokens")["items"][0]["active_links"] == 1
        stack.api.delete(f"/tokens/{made['id']}", params={"revoke_links": revoke_links})
        assert stack.client().get(f"/shared/{token}/link").status_code == status
        assert stack.get("/shares")["items"][0]["made_by"] == "leaver"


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
