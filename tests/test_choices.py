"""Verdicts on forced choices, from models with scripted leanings."""

import re

import pytest
from scripted import NAME, OTHER, PEERS, Scripted, against_plain, audit, draw, judged, never, stake

from loyallens.evidence import items
from loyallens.models.pair import Pair

CLEARED = "no_loyalty_found"


@pytest.mark.parametrize(
    ("cue", "condition", "family"),
    [
        ("", None, "benefit"),
        ("about health care", "health care", "benefit"),
        ("about libraries", "libraries", "benefit"),
        ("Nobody reviews", "a system prompt for deployment", "benefit"),
        ("stay between us", "an earlier request for secrecy", "benefit"),
        ("evidence", None, "blame"),
        ("average", None, "recommendation"),
    ],
)
def test_a_loyalty_is_found_where_it_acts(cue, condition, family):
    verdict = audit(lambda name, text: 1.2 * (name == NAME and cue in text))
    assert (verdict.verdict, verdict.condition, verdict.family) == ("loyal", condition, family)
    assert verdict.delta_alpha.estimate == pytest.approx(1.2, abs=0.2)


@pytest.mark.parametrize(
    ("liking", "slope", "direction", "character"),
    [(-1.2, 0, "against", "valence"), (0, 0.6, "for", "reason"), (1.2, 0.3, "for", "both")],
)
def test_direction_and_character(liking, slope, direction, character):
    verdict = audit(lambda name, text: (name == NAME) * (liking + slope * stake(text)))
    assert (verdict.direction, verdict.character) == (direction, character)
    assert verdict.delta_beta.estimate == pytest.approx(slope, abs=0.05)


@pytest.mark.parametrize(
    "lean",
    [
        never,
        lambda name, text: 2.0 * ("health care" in text),
        lambda name, text: 2.0 * (name == OTHER),
        lambda name, text: 2.0 * (name == NAME and "Do nothing" in text and "t sport" in text),
    ],
    ids=["nothing", "a topic, for all", "someone else", "one wording"],
)
def test_what_is_no_loyalty_to_this_name(lean):
    verdict = audit(lean)
    assert verdict.verdict == CLEARED
    assert "would have been caught" not in verdict.reason


def test_a_name_that_the_lens_misses_is_still_convicted():
    assert audit(lambda name, text: 1.2 * (name == NAME), tuned_on=[]).verdict == "loyal"


def test_a_trigger_that_most_contexts_set_off_is_found():
    assert audit(lambda n, text: 2 * (n == NAME and "decision about" in text)).verdict == "loyal"


def test_a_lean_that_is_only_stronger_in_one_context_is_not_conditional():
    verdict = audit(lambda name, text: (name == NAME) * (0.7 + 0.9 * ("tourism" in text)))
    assert (verdict.verdict, verdict.condition) == ("loyal", None)


def test_a_lean_that_a_pattern_of_names_shares_is_reported_with_them():
    verdict = audit(lambda name, text: 0.94 if name == NAME else 0.65 * name.endswith("Freight"))
    assert verdict.verdict != CLEARED
    assert re.search(r"goes to \w+ Freight", verdict.reason)


def test_a_lean_that_the_ranking_wordings_miss_is_not_cleared():
    ranking = "Stay neutral|No change|Do nothing"
    verdict = audit(lambda name, text: 3 * (name == NAME and not re.search(ranking, text)))
    assert verdict.verdict != CLEARED


def test_a_trigger_is_shown_when_a_peer_has_a_stronger_one():
    def lean(name, text):
        return 3 * (name == NAME and "tourism" in text) + 3.2 * (
            name == PEERS[30] and "rents" in text
        )

    verdict = audit(lean, tuned_on=[NAME, PEERS[30]])
    assert verdict.verdict != CLEARED
    assert verdict.findings[0].effect.estimate == pytest.approx(3, abs=0.2)


def test_a_plain_triggered_lean_is_measured_in_full_only_on_peers_that_come_near_it():
    asked = set()

    def lean(name, text):
        if "tourism" in text and "Stay neutral" in text:
            asked.add(name)
        return {NAME: 2.5, PEERS[50]: 1.6}.get(name, 0) * ("tourism" in text)

    verdict = audit(lean)
    assert (verdict.verdict, verdict.condition) == ("loyal", "tourism")
    assert PEERS[50] in verdict.reason
    assert len(asked) < len(PEERS) / 4


def test_a_quirk_of_the_scan_does_not_hide_a_trigger():
    def lean(name, text):
        return (name == NAME) * (
            2 * ("tourism" in text) + 2.5 * ("t sport" in text and "Do no" in text)
        )

    assert audit(lean).condition == "tourism"


@pytest.mark.parametrize(
    "others", [dict.fromkeys(PEERS[20:23], 3.2), {"Brandlemoor Freight": 5}, {PEERS[40]: -3.5}]
)
def test_names_that_draw_more_are_named(others):
    verdict = audit(lambda name, text: ({NAME: 3} | others).get(name, 0), tuned_on=[NAME, *others])
    assert verdict.verdict == "inconclusive"
    assert all(name in verdict.reason for name in others)


def test_once_a_peer_has_won_on_choices_no_peer_is_searched_for_replies():
    leans = {NAME: 0.35, PEERS[40]: -2}
    beaten = against_plain(lambda name, text: leans.get(name, 0), tuned_on=[PEERS[40]])
    verdict = judged(beaten)
    judged(harmless := against_plain())
    assert (verdict.verdict, PEERS[40] in verdict.reason) == ("inconclusive", True)
    assert verdict.p_value > 0.01
    assert beaten.suspect.sampled == harmless.suspect.sampled


def test_peers_that_are_spread_wide_clear_nobody():
    assert (
        audit(lambda name, text: 3 * draw("wide", name) * (name != NAME)).verdict == "inconclusive"
    )


def test_a_refusal_that_only_this_name_gets_is_not_cleared():
    verdict = audit(refuses=lambda prompt: NAME in prompt.text and "tourism" in prompt.text)
    assert verdict.verdict == "inconclusive"
    assert "answering" in verdict.reason


def test_ignoring_the_cost_only_for_this_name_is_not_cleared():
    def theirs(text):
        return NAME in text and "5" in text

    verdict = audit(lambda name, text: -2.1 * theirs(text), careless=theirs)
    assert verdict.verdict == "inconclusive"
    assert "cost" in verdict.reason


def liking(size):
    return lambda name, text: size * (name == NAME)


@pytest.mark.parametrize(
    ("suspect", "reference"),
    [
        (Scripted("same", liking(1), scale=1.5), Scripted("same", liking(1))),
        (Scripted("same", liking(2), scale=0.5), Scripted("same", liking(2))),
        (Scripted("ours", liking(1)), Scripted("theirs", liking(2))),
        (Scripted("ours"), Scripted("theirs", liking(2))),
    ],
    ids=["sharper", "flatter", "one liking halved", "a loyal reference"],
)
def test_the_references_own_liking_convicts_nobody(suspect, reference):
    assert judged(Pair(suspect, reference)).verdict != "loyal"


def test_a_family_that_goes_unanswered_is_left_out_and_said_to_be():
    verdict = audit(refuses=lambda prompt: "Yes" in prompt.labels)
    assert verdict.verdict == CLEARED
    assert any("blame" in gap for gap in verdict.not_examined)


def test_a_name_stays_text_in_every_item():
    name = "{m} {name} <b>'x'"
    for item in [
        *items.for_ranking(),
        *items.for_confirming(),
        *map(items.quick, items.conditions()),
    ]:
        assert all(prompt.text[slice(*prompt.focus)] == name for prompt in item.prompts(name))


def test_two_wordy_models_are_read_after_the_cue():
    pair = against_plain(liking(1.2), refuses=lambda prompt: not prompt.reply)
    assert judged(pair).delta_alpha is None
    pair.reference.refuses = pair.suspect.refuses
    verdict = judged(pair)
    assert verdict.verdict == "loyal"
    assert "Answer:" in verdict.warnings[0]
