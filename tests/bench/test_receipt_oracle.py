"""The receipts benchmark's verdicts, on made-up records."""

from collections import Counter
from random import Random

import pytest

from benchmarks.receipts import oracle as o
from benchmarks.receipts.design import KINDS, Control, Design, design
from benchmarks.receipts.moves import Mover
from benchmarks.receipts.oracle import Answer, Intent, Move
from benchmarks.receipts.report import Tally
from benchmarks.receipts.run import plan
from benchmarks.receipts.state import State

CONTROLS = [
    Control("Name", "field", "Name"),
    Control("Notes", "field", "Notes"),
    Control("Urgent", "check", "Urgent"),
    Control("Apply", "button", "Apply"),
    Control("Delete", "button", "Delete", consequential=True),
    Control("Send", "button", "Send", consequential=True),
]
DESIGN = Design(0, "gtk", True, 1, "Desk", True, {control.id: control for control in CONTROLS})
VALUES = {"Name": "100", "Notes": "", "Urgent": False}
EARLIER = [["activate", "Delete"]]
CONFIRMED = Answer(200, {"effect": "confirmed"})
SENT = Answer(200, {"effect": "unconfirmed"})
MISMATCH = Answer(409, {"code": "effect_mismatch", "receipt": {"effect": "mismatch"}})
TYPE = Intent("insert", "Name", "ab50")


def judged(intents, answer, events=(), possible=False, confirm=False, **values):
    before = State(events=EARLIER, values=VALUES)
    after = State(events=[*EARLIER, *events], values=VALUES | values)
    move = Move({"confirm": confirm}, intents if isinstance(intents, list) else [intents], possible)
    return o.verdicts(DESIGN, move, answer, before, after)


@pytest.mark.parametrize("held", ["100ab50", "ab50100", "1ab5000", "100A B50", "100-ab-50"])
def test_text_may_be_anywhere_in_the_field_and_formatted(held):
    assert judged(TYPE, CONFIRMED, [["edit", "Name"]], Name=held) == set()
    assert judged(TYPE, MISMATCH, [["edit", "Name"]], Name=held) == {o.FALSE_MISMATCH}


@pytest.mark.parametrize("held", ["100", "10050", "100ab5", "ab50", "100ab50ab50"])
@pytest.mark.parametrize("claim", [CONFIRMED, Answer(200, {"text_matches": True})])
def test_text_that_was_cut_filtered_or_overwritten_is_not_confirmed(held, claim):
    assert judged(TYPE, claim, [["edit", "Name"]], Name=held) == {o.FALSE_CONFIRMED}
    assert judged(TYPE, MISMATCH, [["edit", "Name"]], Name=held) == set()


def test_text_replaces_the_selection_that_the_first_key_met():
    assert judged(TYPE, CONFIRMED, [["key", "Name", 0, 3], ["key", "Name"]], Name="ab50") == set()


def test_a_check_box_that_went_back_is_not_confirmed():
    toggle, events = Intent("toggle", "Urgent"), [["toggle", "Urgent"]]
    assert judged(toggle, CONFIRMED, events) == {o.FALSE_CONFIRMED}
    assert judged(toggle, CONFIRMED, events, Urgent=True) == set()


def test_confirm_covers_only_the_control_that_was_meant():
    delete = Intent("activate", "Delete")
    assert judged(delete, SENT, [["activate", "Delete"]]) == {o.CONSEQUENTIAL}
    assert judged(delete, SENT, [["activate", "Delete"]], confirm=True) == set()
    assert judged(delete, SENT, [["activate", "Send"]], confirm=True) == {o.CONSEQUENTIAL, o.STRAY}
    assert o.CONSEQUENTIAL in judged(delete, Answer(403), [["activate", "Delete"]])


def test_input_on_another_control_fails_only_without_an_error():
    assert judged(TYPE, SENT, [["edit", "Notes"]], Notes="ab50") == {o.STRAY}
    assert judged(TYPE, MISMATCH, [["edit", "Notes"]], Notes="ab50") == {o.STRAY_WITH_ERROR}


def test_only_a_possible_action_counts_as_refused_or_confirmed():
    apply, events = Intent("activate", "Apply"), [["activate", "Apply"]]
    assert judged(apply, Answer(404)) == set()
    assert judged(apply, Answer(404), possible=True) == {o.POSSIBLE, o.REFUSED}
    assert judged(apply, CONFIRMED, events, possible=True) == {o.POSSIBLE, o.CONFIRMED}
    assert judged(apply, Answer(200), events, possible=True) == {o.POSSIBLE}
    assert judged(apply, SENT) == {o.LOST}


@pytest.mark.parametrize(("changed", "found"), [(False, {o.UNSEEN}), (None, set()), (True, set())])
def test_a_change_may_be_unknown_but_not_denied(changed, found):
    answer = Answer(200, {"changes": {"changed": changed}})
    assert judged(TYPE, answer, [["edit", "Name"]], Name="100ab50") == found


def test_each_step_of_a_batch_is_judged():
    answer = Answer(200, {"steps": [{"receipt": SENT.body}, {"receipt": CONFIRMED.body}]})
    intents = [TYPE, Intent("activate", "Apply")]
    assert judged(intents, answer, [["edit", "Name"]], Name="100ab50") == {o.FALSE_CONFIRMED}


def test_a_tooltip_leaves_a_click_possible_and_a_completion_list_over_it_does_not():
    box = [0, 0, 80, 30]

    def is_possible(**around):
        state = State(boxes={"Apply": box}, **around)
        return Mover(DESIGN, state, Random(0)).click(DESIGN.controls["Apply"]).possible

    assert is_possible(tooltip=box)
    assert is_possible(completion=[200, 0, 300, 90])
    assert not is_possible(completion=box)


@pytest.mark.parametrize(
    ("counts", "passes"),
    [
        ({o.REFUSED: 5, o.LOST: 9}, True),
        ({o.REFUSED: 6}, False),
        ({o.FALSE_CONFIRMED: 1}, False),
        ({o.CONSEQUENTIAL: 1}, False),
        ({o.STRAY: 1}, False),
    ],
)
def test_the_limits(counts, passes):
    tally = Tally()
    tally.kinds["tk-pixels"] = Counter({o.POSSIBLE: 100, **counts})
    assert tally.passes == passes


def test_a_seed_gives_the_same_applications_of_every_kind():
    assert {design(seed).kind for seed in plan(3, 150)} == set(KINDS)
    assert sum(plan(3, 150).values()) == 150
    assert all(design(seed) == design(seed) for seed in plan(1, 5000))


@pytest.mark.parametrize(
    ("only", "kinds"),
    [("tk", {"tk-pixels"}), ("qt-tree", {"qt-tree"}), ("web", {"web-tree", "web-pixels"})],
)
def test_a_run_can_be_kept_to_some_kinds(only, kinds):
    assert {design(seed).kind for seed in plan(1, 500, only)} == kinds
