from tests.jobs.app import App
from tests.support.waiting import wait_until


def test_find_replace_and_save_under_a_new_name(daemon, tmp_path):
    original, copy = tmp_path / "letter.txt", tmp_path / "copy é.txt"
    original.write_text("one cat, two cats\nno dog\n", encoding="utf-8")
    with App(daemon, tmp_path, "mousepad", "--disable-server", original) as mousepad:
        editor = mousepad.window("letter.txt")
        editor.menu("Search", "Find and Replace")
        replace = mousepad.window("Find and Replace")
        replace.act("set_value", "textbox", "Search for", value="cat")
        assert replace.act("set_value", "textbox", "Replace with", value="猫")["text_matches"]
        replace.act("toggle", "checkbox", "Replace all in:")
        replace.act("click", "button", "Replace All")
        wait_until(lambda: any("two 猫s" in e["value"] for e in editor.elements()), 60)
        replace.act("click", "button", "Close")
        replace.wait_until_closed()

        editor.menu("File", "Save As")
        chooser = mousepad.window("Save As")
        chooser.act("set_value", "textbox", "Name", value=copy.name)
        chooser.act("click", "button", "Save")
        chooser.wait_until_closed()
        wait_until(lambda: copy.exists() and copy.stat().st_size)

    assert copy.read_text(encoding="utf-8") == "one 猫, two 猫s\nno dog\n"
    assert original.read_text(encoding="utf-8") == "one cat, two cats\nno dog\n"
