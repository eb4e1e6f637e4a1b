"""One script for each type of task: a pattern for its sentence, and what to do with its parts."""

import datetime
import re
from collections.abc import Callable

from benchmarks.miniwob.player import Player

Script = Callable[..., None]
SCRIPTS: dict[str, tuple[str, Script]] = {}


def task(pattern: str, *names: str) -> Callable[[Script], Script]:
    def add(script: Script) -> Script:
        SCRIPTS.update(dict.fromkeys(names, (pattern, script)))
        return script

    return add


@task(r"Click button (\w+)(?:, then click button (\w+))?", "click-test-2", "click-button-sequence")
def buttons(theia: Player, *labels: str) -> None:
    for label in filter(None, labels):
        theia.click(f"{label} button")


@task(r'the "(.+)" button', "click-button")
def button(theia: Player, label: str) -> None:
    theia.click(f'first "{label}" button')


@task(r'the link "(.+)"', "click-link")
def link(theia: Player, label: str) -> None:
    theia.click(f'"{label}" link')


@task(r"Select (.*) and click Submit", "click-checkboxes", "click-checkboxes-large")
def checkboxes(theia: Player, labels: str) -> None:
    for label in [] if labels == "nothing" else labels.split(", "):
        theia.do("toggle", f'"{label}" checkbox', checked=True)
    theia.submit()


@task(r"Select (.+) and click Submit", "click-option")
def radio(theia: Player, label: str) -> None:
    theia.do("select", f'"{label}" radio button')
    theia.submit()


@task(r"Select (.+) from the list", "choose-list")
def drop_down(theia: Player, option: str) -> None:
    theia.do("select", "dropdown", option=option)
    theia.submit()


@task(r"Select (.+) from the scroll list", "click-scroll-list")
def scroll_list(theia: Player, options: str) -> None:
    first, *others = options.split(", ")
    theia.do("select", "list", option=first)
    for option in others:
        theia.click(f'"{option}" item', modifiers=["ctrl"])
    theia.submit()


@task(r"Click on (Tab #\d)", "click-tab")
def tab(theia: Player, label: str) -> None:
    theia.click(f'"{label}" tab')


@task(r'the link "(.+)"', "click-tab-2")
def link_in_tabs(theia: Player, label: str) -> None:
    for number in (2, 3):
        if not theia.sees(f'"{label}" link'):
            theia.do("select", f'"Tab #{number}" tab')
    theia.click(f'"{label}" link')


@task(r"Expand", "click-collapsible")
def collapsible(theia: Player) -> None:
    theia.do("expand", "first tab", within="page")
    theia.submit()


@task(r'the link "(.+)"', "click-collapsible-2")
def link_in_sections(theia: Player, label: str) -> None:
    for number in (1, 2, 3):
        theia.do("expand", f'"Section #{number}"')
        if theia.sees(f'"{label}" link'):
            break
    theia.click(f'"{label}" link')


@task(r'"(.+)"', "click-dialog", "click-dialog-2")
def dialog(theia: Player, label: str) -> None:
    theia.click("Close button" if label == "x" else f"{label} button", within="the dialog")


@task(r"Select (.+)", "click-menu")
def menu(theia: Player, path: str) -> None:
    *menus, item = path.split(">")
    for label in menus:
        theia.do("move", f'"{label}" menu item')
    theia.click(f'"{item}" menu item')


@task(r'named "(.+)"', "navigate-tree")
def tree(theia: Player, name: str) -> None:
    for folder in ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"):
        if theia.sees(f'"{name}"', within="the list"):
            break
        theia.click(f"{folder} button", within="the list")
    theia.click(f'"{name}"', within="the list")


@task(r"the (?:(\w+) input )?textbox", "focus-text", "focus-text-2")
def focus(theia: Player, ordinal: str | None) -> None:
    theia.click(f"{ordinal or 'the'} text field", within="page")


@task(r'"(.+)" (?:in all (\w+) case)?', "enter-text", "enter-text-2", "enter-text-dynamic")
def text(theia: Player, words: str, case: str | None) -> None:
    theia.fill("text field", getattr(words, case)() if case else words)
    theia.submit()


@task(r'password "(.+)"', "enter-password")
def password(theia: Player, secret: str) -> None:
    theia.fill("Password field", secret)
    theia.fill("Verify password field", secret)
    theia.submit()


@task(r'username "(.+)" and the password "(.+)"', "login-user")
def login(theia: Player, name: str, secret: str) -> None:
    theia.fill("Username field", name)
    theia.fill("Password field", secret)
    theia.click("Login button")


@task(r"(\d\d)/(\d\d)/(\d{4})", "enter-date")
def date(theia: Player, month: str, day: str, year: str) -> None:
    theia.fill("text field", f"{year}-{month}-{day}")
    theia.submit()


@task(r"(\d\d/\d\d/\d{4})", "choose-date")
def calendar(theia: Player, written: str) -> None:
    """Its calendar opens at December."""
    wanted = datetime.datetime.strptime(written, "%m/%d/%Y")
    theia.click("Date field")
    for _ in range(12 - wanted.month):
        theia.click("Prev button")
    theia.click(f'"{wanted.day}" link')
    theia.submit()


@task(r"for (.+) movies directed by (.+) from year (\d+)", "multi-orderings")
def movies(theia: Player, *values: str) -> None:
    for field, value in zip(("Genre", "Director", "Year"), values, strict=True):
        theia.fill(f"{field} field", value)
    theia.submit()


@task(r"Select (\S+) with the spinner", "use-spinner")
def spinner(theia: Player, number: str) -> None:
    theia.fill("spin button", number)
    theia.submit()


@task(r"Select (\S+) with the slider", "use-slider")
def slider(theia: Player, number: str) -> None:
    theia.fill("slider", int(number))
    theia.submit()


@task(r'the (\w+) radio button and enter the number "(.+)" into the (\w+)', "form-sequence-2")
def sequence(theia: Player, radio: str, number: str, field: str) -> None:
    theia.do("select", f"{radio} radio button", within="page")
    theia.do("set_value", f"{field} text field", value=number, within="page")
    theia.submit()


@task(r'starts with "(.+?)"(?: and ends with "(.+)")?', "use-autocomplete")
def autocomplete(theia: Player, start: str, end: str | None) -> None:
    theia.fill("Tags field", start)
    offered = theia.read("list")["text"].splitlines()
    theia.click(f'"{next(name for name in offered if name.endswith(end or ""))}"', within="list")
    theia.submit()


@task(r"Copy", "copy-paste")
def copy(theia: Player) -> None:
    texts = {f"{n} text field": theia.read(f"{n} text field")["text"] for n in ("first", "second")}
    empty, full = sorted(texts, key=lambda field: len(texts[field]))
    theia.do("set_value", empty, value=texts[full], within="page")
    theia.submit()


@task(r"(first|last) word", "scroll-text")
def word_of_text(theia: Player, which: str) -> None:
    words = theia.read("first text field")["text"].split()
    word = words[0 if which == "first" else -1].strip(".,")
    theia.do("set_value", "second text field", value=word, within="page")
    theia.submit()


@task(r"value of (.+) into", "read-table")
def table(theia: Player, key: str) -> None:
    theia.fill("text field", dict(theia.read("table")["rows"])[key])
    theia.submit()


@task(r"each label", "read-table-2")
def table_to_form(theia: Player) -> None:
    for key, value in theia.read("table")["rows"]:
        if theia.sees(f"{key} field"):
            theia.fill(f"{key} field", value)
    theia.submit()


def play(theia: Player, name: str, sentence: str) -> None:
    pattern, script = SCRIPTS[name]
    found = re.search(pattern, sentence)
    assert found, f"{name} asks: {sentence}"
    script(theia, *found.groups())
