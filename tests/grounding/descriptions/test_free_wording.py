"""Roundabout orders, an agent's thoughts, and pictures that are described by their looks."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.grounding.descriptions.test_parts import icon, read
from theia_grounding.language.steps import readings_of, steps_in
from theia_grounding.language.tagger import TAGS, tag
from theia_grounding.matching import choose
from theia_grounding.types import Box
from tools.step_model import steps

WINDOW = [
    icon("minimize", "minimize", 740, 5),
    icon("undo", "undo", 10, 60),
    icon("redo", "redo", 50, 60),
    icon("cut", "cut", 90, 60),
    read("gear", "image", "settings", 130, 60, 14),
    read("preferences", "text", "Preferences", 150, 60),
    read("colours", "button", "Colours", 200, 100),
    read("always", "text", "Always", 600, 100),
    read("server", "textbox", "Server", 300, 150, 200, 24),
    read("port", "textbox", "Port", 300, 190, 100, 24, value="8080"),
    read("wrap", "checkbox", "Wrap lines", 200, 280, 14, checked=True),
    read("wrap words", "text", "Wrap lines", 220, 280, parent="wrap"),
    read("spell", "checkbox", "Spelling", 200, 305, 14, checked=False),
    read("weekly", "radio", "Weekly", 200, 330, 14),
    icon("triangle", "right chevron", 10, 400),
    read("music", "text", "Music", 30, 400),
    read("artist", "text", "Artist", 400, 450),
    read("upper add", "button", "Add", 600, 150),
    read("lower add", "button", "Add", 600, 400),
    read("no", "button", "No", 500, 560),
    read("apply", "button", "Apply", 600, 560),
]


@pytest.mark.parametrize(
    ("description", "key"),
    [
        ("Step 3: click Apply", "apply"),
        ("I'm going to click Apply", "apply"),
        ("Click Apply instead of No", "apply"),
        ("Click Apply before closing the window", "apply"),
        ("Click Apply. The dialog stays open.", "apply"),
        ("Press Apply below the hexagons", "apply"),
        ("Say No to the warning", "no"),
        ("Head to the Colours tab", "colours"),
        ("Clear the Server field", "server"),
        ("Provide the host name in the Server field", "server"),
        ("Click the field that holds 8080", "port"),
        ('Remove the tick from "Wrap lines"', "wrap"),
        ("Click the ticked checkbox", "wrap"),
        ("Switch the schedule to Weekly", "weekly"),
        ("Select the round button next to Weekly", "weekly"),
        ("Sort the tracks by Artist", "artist"),
        ("Click the lower of the two Add buttons", "lower add"),
        ("Click the icon that looks like a pair of scissors", "cut"),
        ("Click the curved arrow to redo", "redo"),
        ("Click the gear", "gear"),
        ("Expand the Music folder by clicking the triangle to its left", "triangle"),
        ("minimize", "minimize"),
        ("Don't click Apply", None),
        ("Try not to click Apply", None),
        ("Click Apply without saving", None),
        ("Delete the Server field", None),
        ("the clear button in the Server field", None),
        ("Always on top", None),
        ("settings icon", None),
        ("the minus button", None),
        ("Artist dropdown", None),
        ("The lines are too long, so I'll switch off Wrap lines.", "wrap"),
        ('The shades should be under the "Colours" tab. Let me click it.', "colours"),
        ("I already pressed No once. This time I need the Apply button.", "apply"),
        ("My songs are probably in Music, so I'll open that folder.", "music"),
        ("Raise the port from 8080 to 9090", "port"),
        ("Change the listening port from 8080 to 9090", "port"),
        ("Thought: the host is wrong. Action: put example.org in the Server box.", "server"),
        ("Nothing has changed yet, so I'll use the Apply All button.", None),
        ("I want every file done, so I'll go with Apply to All.", None),
        ("The upload failed, so I'll click the Retry button next to Apply.", None),
        ("I must not press Apply until the port is right.", None),
        ("The proxy is down, so I'll edit the backup Server field.", None),
        ("Delete the Music folder.", None),
        ("put more songs into the music", None),
        ("That one is taken, so I'll press the fourth Add button.", None),
    ],
)
def test_it_finds(description, key):
    hit = choose(description, WINDOW, Box(0, 0, 800, 600))
    assert (hit.control and hit.control.key) == key, hit


@given(st.lists(st.sampled_from(steps.lines()), min_size=1, max_size=3), st.randoms())
def test_any_jumble_of_a_steps_words_is_read_and_no_name_is_made_up(lines, random):
    tokens = [token for line in lines for token in steps.parsed(line).tokens]
    tokens = tuple(random.sample(tokens, min(len(tokens), 40)))
    chances, actions = tag(tokens)
    assert np.allclose([*chances.sum(axis=1), actions.sum()], 1, atol=1e-4)
    for step in steps_in(tokens):
        assert {token.word for token in step.name} <= {token.word for token in tokens}
        assert all(0 < query.certainty < 1 for query in readings_of(step))


def test_the_network_runs_as_it_was_trained():
    """NumPy's GRU is written out by hand, so a slip in it would show here."""
    written = [steps.parsed(line) for line in steps.lines()[::40]]
    pairs = [
        (TAGS[marked], right)
        for step in written
        for marked, right in zip(tag(step.tokens)[0].argmax(axis=1), step.tags, strict=True)
    ]
    assert sum(marked == right for marked, right in pairs) > 0.95 * len(pairs)
