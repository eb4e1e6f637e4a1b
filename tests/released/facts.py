"""An offer, and how a later one can fall short of it.

An offer maps each place, such as ("POST", "/act", "body", "action=click", "clicks"), to its traits,
such as {"integer >=1 <=10", "default=1"}. A trait is a word and then its limits. A later offer may
add places and traits, and drop or widen limits.
"""

import re
from collections import defaultdict

_BOUND = re.compile(r"([<>])(=?)(-?[\d.e+-]+)")


def offer_of(facts):
    """From (place, trait, ...) tuples."""
    offer = defaultdict(set)
    for place, *traits in facts:
        offer[place].update(traits)
    return dict(offer)


def needing(word, names):
    return " ".join([word, *(f"needs:{name}" for name in sorted(names))])


def breaks(released, today):
    """A line for each released fact that no longer holds."""
    lines, gone = [], set()
    for place, traits in sorted(released.items()):
        if place not in today:
            if not any(place[:depth] in gone for depth in range(len(place))):
                lines.append(f"{' '.join(place)}: is gone")
            gone.add(place)
        elif lost := [old for old in traits if not any(_covers(new, old) for new in today[place])]:
            was, now = (" | ".join(sorted(some)) for some in (lost, today[place] - traits))
            lines.append(f"{' '.join(place)}: lost {was}" + (f"; now has {now}" if now else ""))
    return lines


def _covers(new, old):
    if new.startswith("string") and old.startswith('"'):
        old = f"string >={len(old) - 2} <={len(old) - 2}"
    (new_word, *new_limits), (old_word, *old_limits) = new.split(), old.split()
    return (old_word == new_word or (old_word, new_word) == ("integer", "number")) and all(
        any(_implies(met, limit) for met in old_limits) for limit in new_limits
    )


def _implies(met, limit):
    ours, theirs = _BOUND.fullmatch(met), _BOUND.fullmatch(limit)
    if ours and theirs and ours[1] == theirs[1]:
        return _reach(ours) <= _reach(theirs)
    return met == limit


def _reach(bound):
    side, inclusive, number = bound.groups()
    return float(number) * (1 if side == "<" else -1), bool(inclusive)
