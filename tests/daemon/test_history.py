"""The history, and keeping typed text out of it."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from tests.support.answers import at
from theia_daemon.history import History
from theia_daemon.redaction import MASK, KnownTitles, Redactor
from theia_daemon.tokens import Caller


def new_redactor():
    return Redactor(KnownTitles(Path("never written")))


def record(history, number):
    caller = Caller("full", "", str(number))
    history.record(caller, route="/act", action="click", decision="allowed", outcome="delivered")


def test_actions_and_refusals_are_written_down(daemon, app):
    named = {"X-Theia-Client": "script"}
    daemon.http.post("/act", json={"action": "click", "target": "Apply button"}, headers=named)
    daemon.refusal("click", **at(app.center("Delete")))
    done, refused = daemon.get("/history", limit=2).json()["entries"]
    assert (done["version"], done["caller"], done["target"]) == (1, "full:script", "Apply button")
    assert (done["window"]["title"], done["outcome"]) == (app.title, "delivered")
    assert (refused["decision"], refused["code"]) == ("refused", "confirmation_required")
    assert refused["policy"]["label"] == "Delete"


def test_it_stays_within_its_size_and_keeps_the_newest(tmp_path):
    history = History(tmp_path / "history.jsonl", 4000)
    for number in range(200):
        record(history, number)
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 4000
    assert [entry.request_id for entry in history.read(12)] == list(map(str, range(188, 200)))


def test_a_line_cut_anywhere_by_a_kill_costs_only_that_line(tmp_path):
    path = tmp_path / "history.jsonl"
    record(History(path, 1 << 20), 1)
    line = path.read_bytes()
    for cut in range(1, len(line) - 1):
        path.write_bytes(line + line[:cut])
        record(restarted := History(path, 1 << 20), 2)
        assert [entry.request_id for entry in restarted.read(9)] == ["1", "2"]


@given(
    st.text(st.characters(categories=["L", "N", "P"]), min_size=4, max_size=60), st.integers(8, 60)
)
def test_an_echo_of_typed_text_is_hidden_even_when_cut_short(text, shown):
    redactor = new_redactor()
    redactor.learn(f"first line\n{text}")
    assert redactor.scrub(f"→ {text[:shown]} ←") == f"→ {MASK} ←"


def test_other_text_is_left_alone():
    redactor = new_redactor()
    redactor.learn("Please cancel the meeting")
    redactor.learn("test")
    assert [redactor.scrub(text) for text in ("Cancel", "Latest news")] == ["Cancel", "Latest news"]
    redactor.learn("the latest news")
    assert redactor.scrub("Latest news") == "Latest news"


def test_a_short_word_is_forgotten_except_where_it_was_echoed_but_a_code_is_not():
    redactor = new_redactor()
    redactor.learn("admin")
    redactor.learn("x7k2q")
    assert redactor.scrub("admin - Search") == f"{MASK} - Search"
    for _ in range(13):
        redactor.count_action()
    assert redactor.scrub("Django site admin") == "Django site admin"
    assert redactor.scrub("*admin - Search") == f"*{MASK} - Search"
    assert redactor.scrub("Code x7k2q") == f"Code {MASK}"


@given(st.lists(st.text("qxz7é字", min_size=1, max_size=7), min_size=1, max_size=12))
def test_a_title_hides_text_however_it_was_cut_into_pieces(pieces):
    redactor, earlier = new_redactor(), ["something else"]
    for count, piece in enumerate(pieces, 1):
        redactor.learn(piece, earlier[-8:])
        earlier.append(piece)
        text = "".join(pieces[:count])
        for lag in range(len(piece)):
            title = f"Find: {text[: len(text) - lag]}."
            assert redactor.scrub(title, is_title=True) == f"Find: {MASK}."
        redactor.count_action()


def test_bounded_mode_leaves_out_what_an_earlier_run_saw_of_other_windows(
    start_daemon, open_probe, tmp_path
):
    standard, apps = start_daemon(), {}
    for toolkit, button in (("qt", "Apply"), ("gtk", "Next")):
        apps[toolkit] = open_probe(toolkit)
        standard.act("click", target=f"{button} button", verify=False)
    standard.refusal("focus_window", window="Salaries")
    whole = standard.get("/history").json()["entries"]
    standard.close()
    manifest = tmp_path / "manifest.toml"
    manifest.write_text(f'applications = ["{whole[1]["window"]["app"]}"]\nactions = ["click"]')
    history = start_daemon(home=standard.home, mode="bounded", manifest=manifest).get("/history")
    entries = history.json()["entries"]
    assert [entry["request_id"] for entry in entries] == [entry["request_id"] for entry in whole]
    assert entries[1] == whole[1]
    assert not [name for name in (apps["qt"].title, "Apply", "Salaries") if name in history.text]
