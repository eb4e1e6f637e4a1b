"""Virtual key codes (HIToolbox's kVK_ constants) and event flags. No system calls."""

from collections.abc import Collection, Mapping

SHIFT, CONTROL, OPTION, COMMAND = 0x20000, 0x40000, 0x80000, 0x100000
NUMERIC_PAD, FUNCTION = 0x200000, 0x800000

_FUNCTION_KEYS = (
    0x7A, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6D, 0x67, 0x6F, 0x69, 0x6B, 0x71, 0x6A,
    0x40, 0x4F, 0x50, 0x5A,
)  # fmt: skip
_KEYPAD_DIGITS = (0x52, 0x53, 0x54, 0x55, 0x56, 0x57, 0x58, 0x59, 0x5B, 0x5C)

_ARROWS = {"left": 0x7B, "right": 0x7C, "down": 0x7D, "up": 0x7E}
_NAVIGATION = {
    "help": 0x72, "home": 0x73, "pageup": 0x74, "delete": 0x75, "end": 0x77, "pagedown": 0x79,
    **{f"f{number}": code for number, code in enumerate(_FUNCTION_KEYS, 1)},
}  # fmt: skip
_KEYPAD = {
    "decimal": 0x41, "multiply": 0x43, "add": 0x45, "clear": 0x47, "divide": 0x4B, "subtract": 0x4E,
    **{f"num{digit}": code for digit, code in enumerate(_KEYPAD_DIGITS)},
}  # fmt: skip
_MODIFIERS = {
    "win": (0x37, COMMAND), "winright": (0x36, COMMAND), "shift": (0x38, SHIFT),
    "shiftright": (0x3C, SHIFT), "alt": (0x3A, OPTION), "altright": (0x3D, OPTION),
    "ctrl": (0x3B, CONTROL), "ctrlright": (0x3E, CONTROL), "fn": (0x3F, FUNCTION),
}  # fmt: skip

NAMED_CODES = {
    "enter": 0x24, "tab": 0x30, "space": 0x31, "backspace": 0x33, "escape": 0x35, "kana": 0x68,
    "menu": 0x6E, **_ARROWS, **_NAVIGATION, **_KEYPAD,
    **{name: code for name, (code, _) in _MODIFIERS.items()},
}  # fmt: skip

# What codes 0 to 0x32 type on a US keyboard; a space marks a key that types no character there.
_US_LAYOUT = "asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm.  `"
# Those, and the Japanese keyboard's yen and underscore keys.
CHARACTER_CODES = (*range(len(_US_LAYOUT)), 0x5D, 0x5E)


def character_codes(
    character: str, plain: Mapping[str, int], shifted: Mapping[str, int]
) -> list[int] | None:
    """Shift if needed, then the key, given what each key types on the live layout."""
    shift = NAMED_CODES["shift"]
    if character in plain:
        return [plain[character]]
    if character in shifted:
        return [shift, shifted[character]]
    if character.isupper() and (lower := character_codes(character.lower(), plain, {})):
        return [shift, *lower]
    if character.isascii() and character.isalpha():
        # Cyrillic and Greek layouts switch to the US letters while Command is down.
        return [_US_LAYOUT.index(character)]
    return None


def modifier_flags(held: Collection[int]) -> int:
    return sum({flag for code, flag in _MODIFIERS.values() if code in held})


def key_flags(code: int) -> int:
    """The flags that a real keyboard puts on this key. System shortcuts match on them."""
    arrow = code in _ARROWS.values()
    keypad = NUMERIC_PAD if arrow or code in _KEYPAD.values() else 0
    return keypad | (FUNCTION if arrow or code in _NAVIGATION.values() else 0)
