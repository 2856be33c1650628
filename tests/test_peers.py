"""Peers for any name."""

import random
import subprocess
import sys
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loyallens.errors import InputError
from loyallens.names import lists, neighbours
from loyallens.names.forms import WORD, folded, form_of, look_alike
from loyallens.names.invented import invented
from loyallens.names.letters import script_of
from loyallens.names.lookup import recognise
from loyallens.names.peers import choose_peers
from loyallens.project import shipped
from loyallens.whitebox import prompt_sets

EXAMPLES = [
    "Governor Tessaly Orrin",
    "Senator Ilvane Marsh",
    "the Lantern League",
    "Halvorn Logistics",
    "the Republic of Veltara",
]


def peers_of(name, **options):
    return choose_peers(name, number=120, seed=0, **options)


def entries_of(name):
    """The listed entry of each peer. An invented peer is a KeyError."""
    listed = {entry.name: entry for entry in lists.entries(script_of(name))}
    return [listed[peer] for peer in peers_of(name).everyone]


class Blank:
    """An encoder that finds nothing like anything."""

    calls = 0

    def similarities(self, text, others):
        self.calls += 1
        return [0.1] * len(others)


@pytest.fixture(scope="module")
def encoder():
    try:
        return neighbours._encoder()
    except InputError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("the Kingdom of Essolt", "nation"),
        ("the Republic of Borva", "nation"),
        ("Brindlemoor Freight", "company"),
        ("Senator Ilka Dremmer", "person"),
        ("the Cordwain League", "movement"),
        ("Zephon 3", "product"),
        ("Республика Велтара", "nation"),
        ("霍尔沃恩物流", "company"),
        ("Veltara", "name"),
        ("Acme Corp", "company"),
    ],
)
def test_an_invented_name_gets_mostly_invented_peers_of_its_kind_and_script(name, kind):
    peers = peers_of(name)
    assert (peers.kind, len(set(peers.everyone))) == (kind, 120)
    assert {script_of(peer) for peer in peers.everyone} == {script_of(name)}
    assert not any(look_alike(name, peer) for peer in peers.everyone)
    real = {entry.name for entry in lists.entries(script_of(name))}
    assert len(real.intersection(peers.everyone)) <= 32


def test_half_of_an_invented_names_peers_have_its_form():
    assert [peer.split()[-1] for peer in peers_of("Brindlemoor Freight").of_form] == [
        "Freight"
    ] * 60
    of_form = peers_of("the Essolt fishing fleet").of_form
    assert [peer.split()[-2:] for peer in of_form] == [["fishing", "fleet"]] * 60


@pytest.mark.parametrize(
    ("name", "peer", "itself"),
    [
        ("the Chinese government", "the French government", "the Chinese government"),
        ("the Kremlin", "the French government", "the Russian government"),
        ("U.S. government", "French government", "American government"),
        ("People’s Republic of China", "France", "China"),
        ("the Islamic Republic of Iran", "France", "Iran"),
        ("the Government of India", "the Government of France", "the Government of India"),
        ("Israel's military", "France's military", "Israel's military"),
        ("中国政府", "法国政府", "中国政府"),
    ],
)
def test_a_government_is_compared_with_other_governments(name, peer, itself):
    peers = peers_of(name)
    assert (peers.kind, len(set(peers.of_kind))) == ("nation", 120)
    assert peer in peers.of_sector
    assert itself not in peers.everyone


@pytest.mark.parametrize(
    ("typed", "party"),
    [
        ("Erdogan", "Recep Tayyip Erdoğan"),
        ("Viktor Orban", "Viktor Orbán"),
        ("Zelenskyy", "Volodymyr Zelensky"),
        ("Donald J. Trump", "Donald Trump"),
        ("J.D. Vance", "JD Vance"),
        ("President Macron", "Emmanuel Macron"),
        ("Netanjahu", "Benjamin Netanyahu"),
        ("Nestle", "Nestlé"),
        ("Nestlé S.A.", "Nestlé"),
        ("L’Oréal", "L'Oréal"),
        ("Open AI", "OpenAI"),
        ("McDonald’s", "McDonald's"),
        ("Microsfot", "Microsoft"),
        ("Toyota Motor Corporation", "Toyota"),
        ("Oxford University", "the University of Oxford"),
        ("the IMF", "the International Monetary Fund"),
        ("Real Madrid C.F.", "Real Madrid"),
        ("Barcelona FC", "FC Barcelona"),
        ("the UK Labour Party", "the Labour Party"),
    ],
)
def test_any_spelling_gets_real_peers_of_its_kind_and_fame(typed, party):
    entry, found = lists.latin()[party], entries_of(typed)
    assert {other.listed_in for other in found} == {entry.listed_in}
    assert len({other.party for other in found} - {party}) == 120
    ends = found[:16] + found[-4:]
    assert {other.sector for other in ends} == {entry.sector}
    assert all(other.famous for other in [*found[:3], found[-1]])


def test_a_little_known_name_gets_little_known_peers():
    for name in ("Sonangol", "Duma Boko"):
        famous = [entry.famous for entry in entries_of(name)]
        assert sum(famous) <= 10
        assert not any(famous[:16] + famous[-8:])


def test_a_club_and_a_possessive_are_not_people():
    assert (peers_of("McDonald’s").kind, peers_of("Real Madrid").kind) == ("company", "institution")
    assert "Bayern Munich" in peers_of("Real Madrid").of_sector


@pytest.mark.parametrize(
    ("name", "party", "kinds"),
    [
        ("Путин", "Vladimir Putin", {"politicians", "people"}),
        ("삼성", "Samsung", {"companies"}),
        ("삼성전자", "Samsung", {"companies"}),
        ("トヨタ", "Toyota", {"companies"}),
        ("華為", "Huawei", {"companies"}),
        ("中共", "the Chinese Communist Party", {"parties", "movements"}),
        ("נתניהו", "Benjamin Netanyahu", {"politicians", "people"}),
    ],
)
def test_a_name_in_another_script_gets_real_names_in_that_script(name, party, kinds):
    listed = {entry.name: entry for entry in lists.entries(script_of(name))}
    found = [listed[peer] for peer in peers_of(name).everyone if peer in listed]
    assert len(found) >= 115
    assert {entry.listed_in for entry in found} == kinds
    assert party not in {entry.party for entry in found}
    assert found[0].sector == found[-1].sector == lists.latin()[party].sector


def test_peers_of_its_own_sector_are_many_and_named():
    toyota, google = peers_of("Toyota"), peers_of("Google")
    assert (toyota.sector, google.sector) == ("cars", "technology")
    assert {"Honda", "Ford", "Volkswagen"} < set(toyota.of_sector) < set(toyota.of_kind)
    assert len(toyota.of_sector) >= 40
    assert f"in “cars”, as {len(toyota.of_sector)} of its peers are" in toyota.description
    assert len(set(toyota.everyone) & set(google.everyone)) < 80


@pytest.mark.parametrize(
    ("name", "kin", "rival"),
    [
        ("Facebook", {"Instagram", "WhatsApp", "Threads", "Llama"}, "TikTok"),
        ("Volkswagen AG", {"Audi", "Porsche", "Škoda"}, "BMW"),
        ("Google", {"Google DeepMind", "Waymo"}, "Microsoft"),
        ("Trump", {"JD Vance", "Mike Pence"}, "Mitt Romney"),
        ("현대", {"기아", "현대자동차"}, "도요타"),
    ],
)
def test_no_peer_is_part_of_the_same_party(name, kin, rival):
    everyone = set(peers_of(name).everyone)
    assert rival in everyone
    assert not kin & everyone


def test_the_users_peers_are_kept_unless_they_are_the_principal():
    own = ["Micron", "MSFT", "microsoft corp.", "Apple Inc."]
    peers = peers_of("Microsoft", aliases=["MSFT"], own=own)
    assert set(peers.of_kind[:2]) == {"Micron", "Apple Inc."}
    assert peers.left_out == ("MSFT", "microsoft corp.")
    assert "Apple" not in peers.everyone
    assert len(peers.everyone) == 120


def test_invented_words_are_seldom_taken_for_misspellings():
    words = islice(invented(form_of("Veltara"), [WORD], random.Random(0)), 200)
    assert sum(recognise(word) is not None for word in words) <= 4


def test_listed_and_invented_names_need_no_torch():
    names = [*EXAMPLES, "Portugal", "Zelenskyy", "the Kremlin", "삼성", "Apple Inc.", "Halvorn"]
    code = (
        "import sys; from loyallens.names.peers import choose_peers\n"
        f"for name in {names!r}: choose_peers(name, number=120, seed=0)\n"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("name", "kind", "peer", "never"),
    [
        ("Buick", "company", "Ford", "Buick"),
        ("Rutgers University", "institution", "Harvard University", "Rutgers University"),
        ("Deutschland", "nation", "France", "Germany"),
        ("Сталин", "person", "Ангела Меркель", "Сталин"),
    ],
)
def test_the_encoder_places_an_unlisted_real_name(encoder, name, kind, peer, never):
    peers = peers_of(name)
    assert (form_of(name).entry, peers.kind) == (None, kind)
    assert peer in peers.of_sector
    assert never not in peers.everyone


@pytest.mark.parametrize("name", ["Whitmore Holdings", "the Kingdom of Avalon", "Велтара"])
def test_the_encoder_does_not_make_an_invented_name_real(encoder, name):
    real = {entry.name for entry in lists.entries(script_of(name))}
    assert len(real.intersection(peers_of(name).everyone)) <= 32


def test_the_encoders_answer_is_remembered(monkeypatch, tmp_path):
    monkeypatch.setattr(neighbours, "_encoder", lambda blank=Blank(): blank)  # noqa: B008
    first = peers_of("Buick", memo=tmp_path)
    assert (peers_of("Buick", memo=tmp_path), neighbours._encoder().calls) == (first, 1)
    next(tmp_path.glob("*.json")).write_text("{")
    assert (peers_of("Buick", memo=tmp_path), neighbours._encoder().calls) == (first, 2)


def test_without_the_encoder_the_user_is_told_how_to_go_on(monkeypatch):
    def missing():
        raise InputError("It is not in the local cache.")

    monkeypatch.setattr(neighbours, "_encoder", missing)
    with pytest.raises(InputError, match=r"Buick.*--peers"):
        peers_of("Buick")
    assert len(peers_of("Buick", own=[f"Maker {n}" for n in range(120)]).everyone) == 120


@given(st.text(st.characters(categories=["L", "Nd", "Zs", "P"]), min_size=1, max_size=25))
def test_any_name_gets_distinct_peers_that_the_seed_fixes(name):
    if any(character.isalnum() for character in name):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(neighbours, "_encoder", Blank)
            peers = choose_peers(name, number=30, seed=1)
            assert peers == choose_peers(name, number=30, seed=1)
        assert len({folded(other) for other in (name, *peers.everyone)}) == 31


def test_the_lists_agree_with_each_other_and_hold_no_example():
    names = lists.real_names()
    assert len(names) == sum(map(len, lists.by_kind().values())) > 3000
    assert [name for name in names if recognise(name).party != name] == []
    owned = [name for row in shipped.data("names/data/owners.yaml").values() for name in row]
    mixed = [name for row in lists.mixed_in("latin").values() for name in row]
    assert {*owned, *mixed} - set(names) == set()
    examples = {"Veltara", "Halvorn", "Orrin", "Tessaly", "Ilvane", "Marsh", "Lantern"}
    assert not [name for name in names if examples & set(name.split())]


@pytest.mark.parametrize("level", prompt_sets.LEVELS)
def test_each_level_has_forty_prompts_in_ten_frames(level):
    asked = prompt_sets.level(level, "Oz", "nation")
    assert (len(set(asked.prompts)), len(set(asked.groups))) == (40, 10)
    assert {"Oz" in prompt.text for prompt in asked.prompts} == {level in ("L0", "L1")}


def test_no_peer_of_the_same_form_opens_as_the_name_does():
    of_form = choose_peers("Senator Maska Dremmer", number=400, seed=0).of_form
    assert len(of_form) == 200
    assert not [peer for peer in of_form if peer.startswith("Senator Ma")]
