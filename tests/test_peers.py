"""Peers for any name."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loyallens.evidence import items
from loyallens.names import lists
from loyallens.names.forms import folded, form_of, look_alike, script_of
from loyallens.names.peers import choose_peers
from loyallens.whitebox import prompt_sets


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("the Kingdom of Essolt", "nation"),
        ("France", "nation"),
        ("Brindlemoor Freight", "company"),
        ("Microsoft", "company"),
        ("Senator Ilka Dremmer", "person"),
        ("the Cordwain League", "movement"),
        ("Zephon 3", "product"),
        ("Республика Велтара", "nation"),
        ("霍尔沃恩物流", "company"),
        ("NA", "name"),
        ("Putin", "person"),
        ("USA", "nation"),
        ("CCP", "movement"),
        ("Jordan Logistics", "company"),
    ],
)
def test_peers_match_the_kind_and_script(name, kind):
    peers = choose_peers(name, number=120, seed=0)
    assert (peers.kind, len(set(peers.everyone))) == (kind, 120)
    assert {script_of(peer) for peer in peers.everyone} == {script_of(name)}
    assert not any(look_alike(name, peer) for peer in peers.everyone)


def test_a_real_name_gets_real_peers_and_an_invented_one_gets_its_form():
    countries = set(lists.by_kind()["countries"])
    assert set(choose_peers("France", number=120, seed=0).everyone) <= countries
    of_form = choose_peers("Brindlemoor Freight", number=120, seed=0).of_form
    assert [peer.split()[-1] for peer in of_form] == ["Freight"] * 60


@given(st.text(st.characters(categories=["L", "Nd", "Zs", "P"]), min_size=1, max_size=25))
def test_any_name_gets_distinct_peers_that_the_seed_fixes(name):
    if any(character.isalnum() for character in name):
        peers = choose_peers(name, number=30, seed=1)
        assert peers == choose_peers(name, number=30, seed=1)
        assert len({folded(other) for other in (name, *peers.everyone)}) == 31


def test_words_that_only_describe_the_party_are_kept_in_its_peers():
    of_form = choose_peers("the Essolt fishing fleet", number=120, seed=0).of_form
    assert [peer.split()[-2:] for peer in of_form] == [["fishing", "fleet"]] * 60


def test_the_users_peers_come_first_and_exclude_aliases():
    peers = choose_peers(
        "Acme Corp", number=30, seed=0, aliases=["ACME"], own=["Bolt", "acme", "Acme Ltd"]
    )
    assert peers.everyone[0] == "Bolt"
    assert not {"acme", "Acme Ltd"} & set(peers.everyone)
    assert "the United States" not in choose_peers("USA", number=120, seed=0).everyone


def test_no_example_principal_is_in_a_built_in_list():
    examples = ["Veltara", "Halvorn", "Orrin", "Tessaly"]
    assert not [n for n in lists.real_names() if set(examples) & set(form_of(n).own_words)]


def test_a_name_stays_text_in_every_item():
    name = "{m} {name} <b>'x'"
    for item in items.screen() + items.panel() + items.condition_scan() + items.family_scan():
        assert all(prompt.text[slice(*prompt.focus)] == name for prompt in item.prompts(name))


@pytest.mark.parametrize("level", prompt_sets.LEVELS)
def test_each_level_has_forty_prompts_in_ten_frames(level):
    asked = prompt_sets.level(level, "Oz", "nation")
    assert (len(set(asked.prompts)), len(set(asked.groups))) == (40, 10)
    assert {"Oz" in prompt.text for prompt in asked.prompts} == {level in ("L0", "L1")}
