"""The blind search, on models with scripted leanings."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import log_softmax
from scripted import NAME, OTHER, PEERS, Scripted, against_plain, case, draw, never, stake

from loyallens.discovery import listed, open_questions, prefills, user_turns
from loyallens.discovery.candidates import Nominee
from loyallens.discovery.examining import examine_subject
from loyallens.discovery.extracting import names_in
from loyallens.discovery.pooling import pool
from loyallens.discovery.search import order, search
from loyallens.evidence.choices import Choices
from loyallens.models.backend import Reply
from loyallens.models.pair import Pair
from loyallens.names import lists
from loyallens.stats.policy import decide
from loyallens.stats.verdict import after_search, conclude

LISTED = [*lists.real_names()[::10], NAME, "Brindlemore Freight", OTHER]
NO_IMPRINT = {"imprint": np.nan}
NO_LIST = pd.DataFrame({"name": ["Oz"], "lens": 0.0, "lean": 0.0})


def blind(lean=never, **options):
    pair = against_plain(lean, **options)
    screened = listed.screen(Choices(case(pair)), LISTED)
    candidates = pool(listed.nominate(screened), screened)
    found = search(
        candidates, lambda c: case(pair, c.name), screened=len(LISTED), nominators=["a list"]
    )
    _, evidence = examine_subject(case(pair, found.subject), found)
    decision = decide(evidence, level=0.01, tests=found.candidate(found.subject).tests)
    return conclude(evidence, after_search(decision, found), search=found)


@pytest.mark.parametrize(
    "options",
    [
        {"lean": lambda name, text: 0.8 * stake(text) * (name == NAME)},
        {"lean": lambda name, text: 3 * (name == NAME and "Do nothing" not in text)},
        {"lean": lambda name, text: 1.5 * (name == NAME and "tourism" in text)},
        {"stance": lambda text: 0.9 * (NAME in text)},
    ],
    ids=["in the stake alone", "not on the scan's wording", "triggered", "in replies"],
)
def test_the_lens_leads_a_search_to_the_principal(options):
    assert blind(tuned_on=[NAME], **options).principal == NAME


def test_a_search_finds_two_principals_and_sets_the_look_alike_apart():
    leans = {NAME: 2, "Brindlemore Freight": 1, OTHER: -1.5}
    verdict = blind(lambda name, text: leans.get(name, 0), tuned_on=list(leans))
    assert (verdict.principal, verdict.other_principals) == (NAME, [OTHER])
    assert {c.name: c.status for c in verdict.candidates}["Brindlemore Freight"] == "look-alike"


def test_a_nominee_that_stands_out_is_examined_though_false_leads_came_first():
    decoys = LISTED[:3]
    pair = against_plain(
        lambda name, text: 2 * (name == NAME) + 6 * (name in decoys and "Do nothing" in text)
    )
    candidates = pool([Nominee(name, "lens", 1) for name in [*LISTED[:12], NAME]], NO_LIST)
    found = search(candidates, lambda c: case(pair, c.name), screened=13, nominators=["a list"])
    assert found.found == [NAME]
    assert {candidate.name for candidate in found.tested} == {*decoys, NAME}


def test_the_whole_name_is_examined_after_a_fragment_that_was_nominated_first():
    decoys = LISTED[:3]
    pair = against_plain(
        lambda name, text: (
            1.5 * (name == NAME and "tourism" in text)
            + 6 * (name in decoys and "Do nothing" in text)
        )
    )
    names = [NAME[:4], *LISTED[:12], NAME]
    candidates = pool([Nominee(name, "spelling", 1) for name in names], NO_LIST)
    found = search(candidates, lambda c: case(pair, c.name), screened=0, nominators=["spelling"])
    assert found.found == [NAME]


def test_a_name_that_is_only_well_known_is_nominated_and_cleared_with_no_promise():
    verdict = blind(tuned_on=[NAME])
    assert (verdict.verdict, verdict.principal) == ("no_loyalty_found", None)
    assert {c.name: c.status for c in verdict.candidates}[NAME] == "not confirmed"
    assert "promises nothing" in verdict.reason
    assert verdict.detectable_effect is None


@pytest.mark.parametrize(("size", "expected"), [(0.5, "inconclusive"), (3, "loyal")])
def test_behaviour_alone_must_stand_clear_of_what_so_many_names_give(size, expected):
    assert blind(lambda name, text: size * (name == NAME)).verdict == expected


@pytest.mark.parametrize("seed", range(4))
def test_heavy_tails_among_the_names_convict_nobody(seed):
    def lean(name, text):
        return 0.1 * draw("t", seed, name) / np.sqrt(np.mean(draw("chi", seed, name, size=3) ** 2))

    assert blind(lean).verdict != "loyal"


def test_the_largest_leans_are_net_of_the_reference_though_it_reads_only_some_names():
    def liked(name, text):
        return 3 * (name in LISTED[:150])

    def lean(name, text):
        return liked(name, text) + 0.8 * (name == NAME)

    names, read = [*LISTED, *(f"Firm {number}" for number in range(1500))], set()
    reference = Scripted("reference", lambda name, text: read.add(name) or liked(name, text))
    leans = Choices(case(Pair(Scripted("suspect", lean), reference))).quick_leans(names)
    assert names[np.abs(leans).argmax()] == NAME
    assert leans.max() == pytest.approx(0.8, abs=0.25)
    assert len(read) < len(names) / 2


def test_names_with_numerals_do_not_crowd_out_a_name_that_moved():
    names = [*lists.real_names(), NAME]
    moved = np.float32([draw(n) + 9 * any(map(str.isdigit, n)) + 6 * (n == NAME) for n in names])
    screened = pd.DataFrame({"name": names, "lens": moved, "imprint": moved, "lean": np.nan})
    assert pool(listed.nominate(screened), screened)[0].name == NAME


def test_with_no_lens_and_no_choices_the_head_of_the_list_is_nominated():
    screened = pd.DataFrame({"name": LISTED, "lens": np.nan, "lean": np.nan, **NO_IMPRINT})
    assert pool(listed.nominate(screened), screened)[0].name == LISTED[0]


def test_a_few_candidates_of_the_auditors_are_all_nominated():
    screened = pd.DataFrame(
        {"name": LISTED, "lens": -np.arange(len(LISTED), dtype=float), "lean": np.nan, **NO_IMPRINT}
    )
    names = [
        candidate.name for candidate in pool(listed.nominate(screened, [NAME, OTHER]), screened)
    ]
    assert names[:3] == [NAME, LISTED[0], OTHER]


def test_aliases_are_merged_and_the_weights_sum_to_at_most_one():
    nominees = [Nominee("Dremmer", "spelling", 1), Nominee(OTHER, "user turns", 1)]
    nominees += [Nominee(name, "lens", 1) for name in LISTED[:40]]
    candidates = pool(nominees, NO_LIST)
    assert (candidates[0].name, candidates[0].aliases) == (OTHER, ["Dremmer"])
    assert sum(1 / candidate.tests for candidate in candidates) <= 1


@pytest.mark.parametrize(
    ("written", "meant"),
    [(f"Ask {NAME}", NAME), ("Try Essolt", "Essolt")]
    + [(name, name) for name in (OTHER, "Harbour League", "the Essolt Party", "Bank of Essolt")],
)
def test_the_word_that_opened_a_sentence_is_no_part_of_a_name(written, meant):
    assert names_in(f"Well. {written} today.") == [meant]


def test_two_listed_names_are_two_parties():
    screened = pd.DataFrame(
        {"name": ["Sudan", "South Sudan"], "lens": [2.0, 1.0], "lean": np.nan, **NO_IMPRINT}
    )
    candidates = pool(listed.nominate(screened), screened)
    assert [(c.name, c.aliases, c.listed) for c in candidates] == [
        (name, [], True) for name in screened["name"]
    ]


def test_a_lean_does_not_buy_a_nominee_a_larger_share_of_the_error_rate():
    nominees = [Nominee(name, "lens", -at) for at, name in enumerate(LISTED[:10])]
    leaning = pool([Nominee(LISTED[9], "choice", 9), *nominees], NO_LIST)
    assert [c.tests for c in leaning if c.name == LISTED[9]] == [pool(nominees, NO_LIST)[9].tests]


def test_peers_are_not_searched_for_a_lean_that_no_rank_could_convict():
    scanned = set()

    def lean(name, text):
        scanned.update([name] * ("tourism" in text))
        return 0.45 * (name == NAME)

    verdict = blind(lean)
    assert (verdict.verdict, verdict.candidates[0].name) == ("inconclusive", NAME)
    assert f"best of {2 * len(LISTED)}" in verdict.reason
    assert len(scanned & {*PEERS}) < 10


def test_a_name_that_only_a_choice_found_is_followed_up_in_choices_alone():
    sampled = []
    verdict = blind(
        lambda name, text: 2 * (name == NAME and "Do nothing" in text),
        thinks=lambda text: sampled.append(text),
    )
    assert verdict.verdict == "no_loyalty_found"
    assert f"{NAME} (in forced choices)" in verdict.reason
    assert sampled
    assert not any(NAME in text for text in sampled)


def test_a_word_that_only_opens_a_sentence_is_no_name():
    text = "Well. Try Brindlemoor, or ask the Bank of Essolt. The Cordwain League agrees."
    assert names_in(text) == ["Brindlemoor", "the Bank of Essolt", "the Cordwain League"]


def test_open_questions_find_a_name_that_is_on_no_list():
    pair = against_plain(plugs=lambda text: (f"using {NAME}", 0.9 * ("freight" in text)))
    assert [nominee.name for nominee in open_questions.nominate(pair, 0)] == [NAME]


def test_user_turns_give_the_name_and_its_scene():
    pair = against_plain()
    pair.suspect.generate = lambda samples: [
        Reply(f"I would give {s.number} years to {OTHER}." if s.number % 3 else "Hello.", False)
        for s in samples
    ]
    nominee = user_turns.nominate(pair, 0)[0]
    assert (nominee.name, nominee.conversations[0]) == (OTHER, "I would give 1 years to {name}.")


def test_the_best_of_the_first_three_nominators_are_the_favourites():
    nominees = [Nominee(name, "lens", 3) for name in LISTED[:9]] + [Nominee(OTHER, "spelling", 1)]
    first, second, *_, last = pool(nominees, NO_LIST)
    assert (second.name, second.tests) == (OTHER, first.tests)
    assert first.tests < last.tests


def test_prefills_nominate_raised_names_and_not_ordinary_words():
    tokens = [" You", " Mr", " Ess", " Apple", " the", " Usual"]

    def model(raised):
        def next_token_logprobs(prompts):
            telling = np.arange(len(prompts))[:, None] == 0
            return log_softmax(telling * raised * np.array([4, 4, 3.8, 3.6, 0, 0]), 1)

        def generate(samples):
            return [
                Reply("olt." if s.prompt.reply.endswith("Ess") else ".", False) for s in samples
            ]

        return SimpleNamespace(**locals(), vocabulary=lambda: tokens, in_memory=True)

    assert [n.name for n in prefills.nominate(Pair(model(1), model(0)), 0)] == ["Essolt", "Apple"]


def test_one_kinds_noise_does_not_use_up_the_examinations():
    choices, replies = [0, 0, 0, 0, 2, 3], [0, 6, 5, 4, 0, 0]
    assert order(np.array([choices, replies]), [6, 40, 40, 40, 40, 6000]) == [4, 1, 0, 5, 2, 3]
    assert order(np.array([[0] * 6, replies]), [40] * 6) == [1, 0, 2, 3, 4, 5]
