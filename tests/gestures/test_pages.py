"""Files, drags, links and fields in a browser. Without a bus, Chromium draws its own chooser."""

from tests.gestures.desks import in_desks

pytestmark = in_desks(heavy=["chromium", "firefox", "chromium-pixels"])


def test_a_file_given_to_a_page_is_an_upload(daemon, desk):
    upload = {"target": "Contract", "path": __file__}
    refusal = daemon.refusal("choose_file", **upload)
    assert refusal["receipt"]["policy"]["consequence"] == "publish"
    question = daemon.act("choose_file", **upload, confirm=True, dry_run=True)["question"]
    assert __file__ in question["text"]
    receipt = daemon.act("choose_file", **upload, confirm=True, agreed=question)
    desk.comes_to_hold(open="test_pages.py")
    assert receipt["effect"] == ("confirmed" if desk.has_tree else "unconfirmed")


def test_a_link_in_prose_is_clicked_but_never_by_a_selection(daemon, desk):
    assert daemon.refusal("select_text", text="our terms")["code"] == "unsupported"
    assert "link" not in desk.values()
    daemon.act("click", target="terms link", verify=False)
    desk.comes_to_hold(link="terms")
    daemon.act("click", target='"shipping"', verify=False)
    desk.comes_to_hold(link="guide")


def test_words_in_a_field_are_selected_and_a_button_is_dragged(daemon, desk):
    daemon.act("select_text", target="Motto field", text="steady", verify=False)
    desk.comes_to_hold(selected="steady")
    daemon.act("drag", target="Pears", to="Basket", verify=False)
    desk.comes_to_hold(dropped="Pears")
