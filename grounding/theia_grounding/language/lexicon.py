"""The English words that give a description its structure."""

from __future__ import annotations

from typing import Literal

Kind = Literal[
    "button", "field", "combo", "box", "checkbox", "switch", "radio", "tab", "menu", "item",
    "link", "icon", "slider", "text", "any",
]  # fmt: skip
Direction = Literal["below", "above", "left", "right", "near", "row", "column", "within", "between"]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> list[tuple[str, ...]]:
    return [tuple(phrase.split()) for phrase in text.split(",")]


# What the rows of lists stand for: "the BBC feed".
_LISTED = (
    "filter place feed playlist album song track contact layer sheet bookmark project device drive "
    "channel template theme plugin preset collection note view"
)
_ROLE_PHRASES: dict[Kind, str] = {
    "button": "button, key, push button, btn, toggle button, toolbar button, menu button, "
    "drop-down button, dropdown button, schaltfläche, knopf, bouton, botón, botão, pulsante, "
    "кнопка",
    "field": "field, text field, input field, input, input box, text box, textbox, text input, "
    "text input field, text input box, text area, area, textarea, edit box, edit field, "
    "entry field, text entry, entry box, input area, input bar, form field, line edit, bar, "
    "spin button, spin box, spinbox, spinner, number field, number, value, "
    "feld, eingabefeld, champ, campo, поле",
    "combo": "dropdown, drop-down, drop down, dropdown menu, drop-down menu, drop down menu, "
    "dropdown list, drop-down list, dropdown box, drop-down box, combo, combo box, combobox, "
    "select box, selector, picker, chooser",
    "box": "box",
    "checkbox": "checkbox, check box, tick box, tickbox, check button, kontrollkästchen, флажок",
    "switch": "switch, toggle, toggle switch",
    "radio": "radio, radio button, radio option",
    "tab": "tab, page tab, sheet tab, browser tab, ribbon tab, reiter, onglet, pestaña, вкладка",
    "menu": "menu, menu item, menu entry, menu option, menuitem, submenu, sub-menu, menu bar item, "
    "menu command, menü, menú, меню",
    "item": "item, list item, tree item, row, cell, folder, file, column header, header, column, "
    "result, category, node, sidebar item, list entry, thumbnail, card, tile, section, page, "
    "chip, tag, expander, column heading, list row, table row, tree node, "
    + _LISTED.replace(" ", ", "),
    "link": "link, hyperlink, breadcrumb, ссылка",
    "icon": "icon, icon button, toolbar icon, symbol, logo, tool, desktop icon, shortcut",
    "slider": "slider",
    "text": "label, text, heading, title",
    "any": "option, entry, control, element, function, feature, command, setting, app, "
    "application, program, choice, action",
}
ROLE_WORDS: dict[tuple[str, ...], Kind] = {
    phrase: kind for kind, text in _ROLE_PHRASES.items() for phrase in _phrases(text)
}
ROLE_SUFFIXES: dict[str, Kind] = {
    "按钮": "button", "ボタン": "button", "菜单": "menu", "メニュー": "menu", "输入框": "field",
    "文本框": "field", "入力欄": "field", "复选框": "checkbox", "选项卡": "tab", "タブ": "tab",
    "链接": "link", "リンク": "link", "图标": "icon", "アイコン": "icon", "버튼": "button",
    "단추": "button", "메뉴": "menu", "입력란": "field", "체크박스": "checkbox", "링크": "link",
}  # fmt: skip

# "New tab" and "Delete row" are labels, not a tab called New and a row called Delete.
COMMANDS = _words(
    "new open close add delete remove copy cut paste next previous select save create rename move "
    "duplicate edit export import upload download print clear hide show reload refresh find "
    "replace choose attach insert pin first last this reopen restore send share"
)
OBJECTS = _words(
    "tab row cell folder file item entry column page text label title section card " + _LISTED
)
# "The Sans font button" is the button Sans.
ATTRIBUTES = _words(
    "font style size page color colour navigation nav sidebar ribbon dialog action toolbar mode "
    "view"
)
NOT_FIELD_BARS = _words("tool menu title status side task scroll navigation nav tab top bottom")

CLICK_VERBS = _words(
    "click double-click right-click left-click middle-click triple-click doubleclick tap press hit "
    "push hover clicking double-clicking right-clicking tapping pressing hitting hovering "
    "klicke klicken cliquer cliquez clic clique clicca"
)
# Each of these can also begin a label: "Select All", "Open Recent", "Go to Line".
SOFT_VERBS = _words(
    "select choose pick open launch start locate find use activate focus check uncheck tick untick "
    "toggle enable disable expand collapse navigate go switch look access visit follow turn "
    "selecting choosing opening identify move point checking unchecking ticking unticking toggling "
    "enabling disabling expanding picking deselect unselect highlight flip"
)
# "Show the Trash" can be done by clicking Trash. "Empty the Trash" cannot.
SHOWING_VERBS = _words("show view display see browse sort change adjust set modify configure")
CHOOSING_VERBS = _words("select choose open launch pick tick highlight selecting choosing")
NEGATIONS = _words("not dont never no without")
FEW = _words("two three four")
# These end a name that has no quotation marks. Others, as in "Send anyway", are part of it.
AFTER_A_NAME = _words(
    "is are was has have had should must will would can could needs looks seems appears sits "
    "shows reads says does ought that which so because since but and then or if when once while "
    "until rather again first now next instead here there too also still already currently on "
    "off up down back to as with please twice enabled disabled ticked checked unchecked"
)
ANSWERS = _words("ok yes no cancel close apply save done")
TICK_VERBS = _words("tick untick uncheck ticking unticking unchecking")
# These only lead to the target: "Find the Receipts row and click its Delete button".
SEEKING_VERBS = _words("find locate look identify scroll go move")
TYPE_VERBS = _words("type enter input write fill paste put typing entering")
LEAD_INS = _words(
    "please now then next first finally just double right left middle triple single mouse lastly "
    "simply also so i ill i'll we you will should must can need want have to let's lets"
)
PARTICLES = _words("on onto upon at to for over up into off the mouse cursor auf sur en em su")
LABEL_OBJECTS = _words("all none file files folder recent with in as next previous line link url")
PURPOSE_VERBS = (SOFT_VERBS | TYPE_VERBS | CLICK_VERBS | COMMANDS) - {"new", "next", "previous"} | (
    _words(
        "apply confirm continue proceed view see display bring change make set get submit finish "
        "complete cancel dismiss exit quit search browse wait ensure begin place play run accept "
        "log sign return reveal adjust update load sort filter read store keep discard verify "
        "connect disconnect install uninstall convert extract compress burn record scan sync "
        "synchronize validate test generate build compile execute stop pause resume retry reset "
        "undo redo configure customize manage preview publish post reply join leave register "
        "login logout authenticate unlock lock calculate compute compare merge split encrypt "
        "decrypt resize rotate crop zoom mark flag list learn end abort skip do try perform "
        "initiate trigger acknowledge approve agree decline"
    )
)

DETERMINERS = _words("the a an this that your my its their der die das den le la el il")
GENERIC_OBJECTS = _words(
    "window dialog page form file document change changes it text selection script program "
    "application app settings current selected operation action search popup webpage message "
    "email mail comment post order item image picture photo video presentation spreadsheet note"
)
CONTAINERS = _words(
    "screen window dialog toolbar bar menubar menu panel pane sidebar page section group ribbon "
    "list form area tab header footer taskbar desktop box browser table results dropdown popup "
    "corner side options palette viewer editor app application website view tree card navigation "
    "pop-up popover modal banner wizard prompt toolbox site player strip"
)
DIALOGS = _words("dialog dialogue modal popup pop-up prompt alert wizard banner")
PANELS = _words("sidebar panel pane list tree")
UNITS = _words("number numeric value seconds minutes hours days pixels percent percentage")
COLOURS = {
    **{name: name for name in _words("red orange yellow green blue purple pink")},
    **dict.fromkeys(("grey", "gray", "white", "black", "silver"), "grey"),
    "reddish": "red",
    "yellowish": "yellow",
    "greenish": "green",
    "bluish": "blue",
    "gold": "yellow",
    "teal": "green",
    "cyan": "blue",
    "navy": "blue",
    "violet": "purple",
}
# What is said of a control's looks, without telling it from its namesakes.
LOOKS = _words(
    "big large small little tiny long wide narrow tall short huge main primary visible empty blank "
    "round rounded rectangular square circular triangular oval dark light bright pale colored "
    "coloured colorful colourful prominent plain underlined bold outlined solid filled hollow very "
    "single only clickable floating"
)
STATES = _words(
    "highlighted selected active current focused disabled greyed-out grayed-out greyed grayed "
    "unchecked checked ticked unticked other"
)
TICKED = {"checked": True, "ticked": True, "unchecked": False, "unticked": False}
ADJECTIVES = COLOURS.keys() | LOOKS | STATES
# How a picture is drawn, and not what it is.
MANNER = (COLOURS.keys() | LOOKS) | _words(
    "the an button icon symbol sign mark letter capital shaped shape like looking pointing facing "
    "stacked horizontal vertical parallel slanted circle circled glass two curved "
    "curving curves going points pair that"
)
THINGS = _words(
    "gear cog cogwheel house floppy diskette magnifier magnifying scissors printer pencil wrench "
    "spanner clipboard globe envelope bell paperclip padlock broom funnel wastebasket"
)
# After a name, these say what sort of thing bears it: "the Subject line".
NOUNS: dict[str, Kind] = {
    **dict.fromkeys(_words("line value number amount"), "field"),
    **dict.fromkeys(_words("sign mark glyph character letter picture image graphic"), "any"),
    **dict.fromkeys(_words("indicator word words name unit units type mode style"), "any"),
    "list": "combo",
}
FIELD_FILLERS = _words(
    "enter type your here please a an the required optional select choose input write add new"
)
FIELD_QUALIFIERS = _words("address number name text value file date output")

ORDINALS = {
    word: number
    for number, pair in enumerate(
        _phrases(
            "first 1st, second 2nd, third 3rd, fourth 4th, fifth 5th, sixth 6th, seventh 7th, "
            "eighth 8th, ninth 9th, tenth 10th"
        ),
        start=1,
    )
    for word in pair
} | {"last": -1, "second-to-last": -2, "penultimate": -2}
ACROSS = {"left": 0.0, "leftmost": 0.0, "right": 1.0, "rightmost": 1.0}
DOWN = {"top": 0.0, "upper": 0.0, "topmost": 0.0, "bottom": 1.0, "lower": 1.0, "bottommost": 1.0}
MIDDLE = _words("center centre middle central")
PLACE_FILLERS = _words("the far very corner side hand edge end part area most half portion")

_PREPOSITIONS: dict[Direction, str] = {
    "below": "below, under, beneath, underneath",
    "above": "above, on top of",
    "left": "left of, to the left of, on the left of, before, in front of",
    "right": "right of, to the right of, on the right of, after, following",
    "near": "next to, beside, near, by, adjacent to, close to, closest to, nearest to, for, "
    "belonging to, associated with, corresponding to, alongside, at the end of, at the start of, "
    "at the beginning of, at the right end of, at the left end of",
    "row": "in the row for, in the row of, in the row with, in the row containing, in the row, "
    "in row, on the row for, in the same row as, on the same row as, on the same line as, "
    "for the row, of the row, in the row labelled, in the row labeled, in the line for, "
    "in the same line as",
    "between": "between",
    "column": "in the column, in column, in the same column as",
    "within": "in, on, at, from, of, inside, within, inside of, along, among",
}
PREPOSITIONS: dict[tuple[str, ...], Direction] = {
    (*adverb, *phrase): direction
    for direction, text in _PREPOSITIONS.items()
    for phrase in _phrases(text)
    for adverb in ((), ("directly",), ("immediately",), ("just",), ("right",), ("slightly",))
    if not adverb or direction in ("below", "above", "left", "right", "near")
}
# The first set gives a control's whole name; the second may give a part of what it shows.
NAMING = _phrases(
    "labelled, labeled, named, called, titled, marked, that says, that say, which says, saying, "
    "that reads, reading, with the text, with text, with the label, with label, "
    "with the placeholder, with placeholder, with the placeholder text, with placeholder text, "
    "with the name, which reads, captioned, entitled, with the words, with the word, with the title"
)
SHOWING = [
    (*opener, *adverb, *verb)
    for opener in ((), ("that",), ("which",), ("that", "is"), ("which", "is"))
    for adverb in ((), ("currently",), ("now",))
    for verb in _phrases("containing, contains, showing, shows, displaying, displays, set to")
    + _phrases("holding, holds")
    + (_phrases("says, reads, reading") if adverb else [])
] + _phrases("with the value, currently")
ASIDES = _words(
    "located situated positioned found that which again once so where when because until while "
    "shaped resembling depicting represented"
)
