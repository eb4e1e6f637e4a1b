"""An offer as text: a line for each place, with its traits after a colon.

`as OTHER PLACE` stands for all the lines under that earlier place. Every action can also be a step
of a batch or of a stage, so spelling them out would make the listing many times as long.
"""

from collections import defaultdict

_SAME = "as "
_WORTH_SHARING = 2


def dumps(offer):
    under = defaultdict(set)
    for place, traits in offer.items():
        for depth in range(1, len(place)):
            under[place[:depth]].add((place[depth:], frozenset(traits)))
    lines, first, shared = [], {}, None
    for place in sorted(offer):
        if shared and place[: len(shared)] == shared:
            continue
        traits = sorted(offer[place])
        original = first.setdefault(frozenset(under[place]), place)
        if original != place and len(under[place]) >= _WORTH_SHARING:
            traits.append(_SAME + " ".join(original))
            shared = place
        lines.append(f"{' '.join(place)}: {' | '.join(traits)}".removesuffix(": ") + "\n")
    return "".join(lines)


def loads(text):
    offer = {}
    for line in text.splitlines():
        words, _, rest = line.partition(": ")
        place, traits = tuple(words.split()), rest.split(" | ") if rest else []
        if traits and traits[-1].startswith(_SAME):
            original = tuple(traits.pop().removeprefix(_SAME).split())
            depth = len(original)
            offer |= {place + p[depth:]: t for p, t in offer.items() if p[:depth] == original}
        offer[place] = set(traits)
    return offer
