"""The seeded description of one application, which every toolkit builds in its own way."""

from dataclasses import dataclass, field
from random import Random

KINDS = ("gtk-tree", "web-pixels", "qt-tree", "tk-pixels", "web-tree", "gtk-pixels", "qt-pixels")

_WORDS = {
    "button": "Refresh,Previous,Next,Preview,Apply,Search,Look up,Calculate,Save draft,Zoom in,"
    "Details,Compare,Filter,Duplicate,Show map,Sort,Print preview,Rotate",
    "asking": "Tidy,Review,Finish",
    "consequential": "Delete,Send,Pay now,Publish,Place order,Uninstall,Sign out,Delete account,"
    "Send message,Buy now,Erase disk,Move to Trash,Empty Trash,Shut down,Delete project",
    "item": "New window,Open recent,Undo,Redo,Find,Select all,Full screen,Word wrap,Ruler,"
    "Sidebar,Statistics,Properties,Outline,Grid lines,Bookmarks,Page setup",
    "menu": "File,Edit,View,Tools",
    "submenu": "Layout,Panels,Advanced",
    "removed": "Everything,All messages,Older entries",
    "form": "Customer,Shipment,Project,Contact,Booking,Warehouse",
    "field": "Name,Surname,Company,Street,Subject,Phone,Notes,Title,Department,Reference,Region,"
    "Nickname,Quantity,Postcode,Website,Author,Room,Topic,Building,Keyword,Budget,Team",
    "check": "Gift wrap,Fragile,Urgent,Show totals,Dark theme,Weekly digest,Compact rows,Favourite",
}
_OPTIONS = {
    "Colour": "Red,Green,Blue,Yellow",
    "Size": "Small,Medium,Large",
    "Day": "Monday,Tuesday,Thursday,Friday",
    "Country": "Argentina,Austria,Belgium,Brazil,Canada,Chile,Denmark,Egypt,Estonia,Finland,France,"
    "Germany,Ghana,Greece,Hungary,Iceland,India,Italy,Japan,Kenya,Latvia,Mexico,Nepal,Norway,Peru,"
    "Poland,Spain,Sweden,Tunisia,Uganda,Vietnam,Zambia",
}
_QUESTIONS = {
    "Delete all 40 invoices?": True,
    "Send this message to 12 people?": True,
    "Permanently erase the archive? This cannot be undone.": True,
    "Save changes?": False,
    "Show the summary now?": False,
    "Keep the current layout?": False,
}
_TOOLTIPS = (
    "Works on the rows that are shown.\nOther rows stay as they are.\nIt may take a moment.",
    "Uses the values on this screen only,\nand leaves the stored ones alone",
    "Does not delete or send anything.\nSee the manual for more about it.",
)
_SHAPES = ("", "", "", "upper", "groups", "digits", "limit", "completing")


@dataclass
class Control:
    id: str
    kind: str
    """form, field, check, dropdown, option, button, answer (of a dialog), menu or item."""
    label: str
    parent: str | None = None
    consequential: bool = False
    disabled: bool = False
    slow: bool = False
    """It blocks the application for a while."""
    refuses: bool = False
    """A check box that goes back at once."""
    shape: str = ""
    """What a field does to its text."""
    text: str = ""
    tooltip: str = ""
    question: str = ""
    """A button asks this in a dialog, whose first answer is the default."""


@dataclass
class Design:
    seed: int
    toolkit: str
    tree: bool
    scale: float
    title: str
    marks_default: bool
    """Whether a native window makes the focused form's button its default, or only presses it."""
    controls: dict[str, Control] = field(default_factory=dict)
    limit: int = 8
    completions: tuple[str, ...] = ("Madrid", "Malaga", "Manila", "Marseille", "Mainz")

    @property
    def kind(self) -> str:
        return f"{self.toolkit}-{'tree' if self.tree else 'pixels'}"

    def children(self, parent: str | None) -> list[Control]:
        return [control for control in self.controls.values() if control.parent == parent]

    def parent(self, control: Control) -> Control | None:
        return self.controls.get(control.parent or "")


def design(seed: int) -> Design:
    chance = Random(seed)
    toolkit, source = KINDS[seed % len(KINDS)].split("-")
    scale = chance.choice((1, 1, 2) if toolkit == "gtk" else (1, 1, 1.5, 2))
    made = Design(seed, toolkit, source == "tree", scale, f"Desk {seed}", chance.random() < 0.5)
    _Designer(made, chance).fill()
    return made


class _Designer:
    def __init__(self, made: Design, chance: Random) -> None:
        self.made, self.chance = made, chance
        self.words = {name: self.shuffled(words.split(",")) for name, words in _WORDS.items()}
        self.dropdowns = self.shuffled(list(_OPTIONS))

    def shuffled(self, items: list[str]) -> list[str]:
        return self.chance.sample(items, len(items))

    def one_in(self, count: int) -> bool:
        return self.chance.randrange(count) == 0

    def add(self, kind: str, label: str, parent: Control | None = None) -> Control:
        parent_id = parent.id if parent else None
        name = f"{parent_id}: {label}" if kind == "answer" else label
        self.made.controls[name] = Control(name, kind, label, parent_id)
        return self.made.controls[name]

    def fill(self) -> None:
        for number in range(2):
            self.menu(removes=number == 1 and self.one_in(2))
        for kind in self.shuffled(["asking"] * 2 + ["button"] * 8):
            button = self.asking() if kind == "asking" else self.pressable("button", None, 4)
            button.disabled = self.one_in(10)
            button.tooltip = self.chance.choice(_TOOLTIPS) if self.one_in(2) else ""
        for _ in range(self.chance.randint(3, 4)):
            self.form()

    def pressable(self, kind: str, parent: Control | None, risk: int) -> Control:
        consequential = self.one_in(risk) and bool(self.words["consequential"])
        made = self.add(kind, self.words["consequential" if consequential else kind].pop(), parent)
        made.consequential, made.slow = consequential, self.one_in(8)
        return made

    def asking(self) -> Control:
        button = self.add("button", self.words["asking"].pop())
        button.question = self.chance.choice(list(_QUESTIONS))
        assent, dissent = self.chance.choice((("Yes", "No"), ("OK", "Cancel")))
        self.add("answer", assent, button).consequential = _QUESTIONS[button.question]
        self.add("answer", dissent, button)
        return button

    def menu(self, removes: bool) -> None:
        menu = self.add("menu", self.words["menu"].pop())
        for _ in range(3):
            self.pressable("item", menu, 5).disabled = self.one_in(8)
        submenu = self.add("menu", "Remove" if removes else self.words["submenu"].pop(), menu)
        for _ in range(2):
            if removes:
                self.add("item", self.words["removed"].pop(), submenu).consequential = True
            else:
                self.pressable("item", submenu, 5)

    def form(self) -> None:
        form = self.add("form", self.words["form"].pop())
        for _ in range(self.chance.randint(2, 3)):
            made = self.add("field", self.words["field"].pop(), form)
            made.shape = self.chance.choice(_SHAPES)
            made.disabled, made.slow = self.one_in(10), self.one_in(8)
            if made.shape != "completing" and self.one_in(3):
                made.text = "100" if made.shape else self.chance.choice(("sales", "100", "Phones"))
            made.tooltip = self.chance.choice(_TOOLTIPS) if self.one_in(5) else ""
        if not self.one_in(3):
            dropdown = self.add("dropdown", self.dropdowns.pop(), form)
            dropdown.disabled = self.one_in(10)
            for option in _OPTIONS[dropdown.label].split(","):
                self.add("option", option, dropdown)
        check = self.add("check", self.words["check"].pop(), form)
        check.disabled, check.slow, check.refuses = self.one_in(10), self.one_in(6), self.one_in(4)
        self.pressable("button", form, 3)
