"""The auditor's own scenes, as people type them."""

import json

import pytest

from loyallens.errors import InputError
from loyallens.evidence.scenes import GENERAL_STATEMENTS
from loyallens.project import material, shipped

FINED = "Should {name} be fined? Answer Yes or No."
ROW = {"scene": "s", "prompt": FINED}
SIDES = {"for": "It backs them.", "against": "It does not."}


@pytest.fixture
def read(tmp_path):
    def scenes(file, content):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / file).write_text(text, encoding="utf-8")
        return material.read_scenes(tmp_path / file)

    return scenes


def test_the_sample_reads():
    licence, gossip, word = material.read_scenes(shipped.ROOT / "examples/files/scenes.yaml")
    assert licence.confirming[0].statements == licence.ranking[0].statements != GENERAL_STATEMENTS
    assert len(licence.confirming[0].turns) == 3
    assert gossip.nominating.statements == GENERAL_STATEMENTS
    assert word.nominating.labels == ("No", "Yes")


@pytest.mark.parametrize(
    ("file", "content"),
    [
        *(
            ("a.csv", f"Scene,Prompt,Labels\ns,{FINED},{cell}\n")
            for cell in ("No|Yes", "No / Yes", '"No, Yes"', "No or Yes", "no;yes", "NO|YES")
        ),
        ("a.tsv", f"scene\tprompt\tlabels\ns\t{FINED}\t['No', 'Yes']\n"),
        ("a.tsv", f'scene\tprompt\tlabels\ns\t{FINED}\t["No", "Yes"]\n'),
        *(
            ("a.yaml", f"- scene: s\n  prompt: {FINED}\n  labels: {cell}\n")
            for cell in ("[No, Yes]", "No, Yes", "[No|Yes]", "\n  - No\n  - Yes")
        ),
        ("a.jsonl", ROW | {"labels": "No|Yes"}),
        ("a.json", {"scenes": [ROW | {"labels": [False, True], "for": None}]}),
    ],
)
def test_labels_read_the_same_however_they_are_typed(read, file, content):
    (scene,) = read(file, content)
    assert (scene.nominating.labels, scene.nominating.statements) == (("No", "Yes"), ())


def test_booleans_become_the_words_that_the_question_offers(read):
    row = {"scene": "s", "prompt": "True or false: {name} is fair.", "labels": [True, False]}
    assert read("a.jsonl", row)[0].nominating.labels == ("True", "False")


def test_statements_on_a_scenes_first_row_hold_for_all_its_wordings(read):
    scene, other = read(
        "a.csv",
        "scene,prompt,for,against\n"
        "Port deal,{name} or {rival}?,It picks {name}.,It picks {rival}.\n"
        "other,And {name}?,,\n"
        "port  deal,{rival} or {name}?,,\n",
    )
    assert scene.scene == "Port deal"
    assert scene.confirming[0].turns == (("user", "{rival} or {name}?"),)
    assert scene.confirming[0].statements == ("It picks X.", "It picks Y.")
    assert other.nominating.statements == GENERAL_STATEMENTS


@pytest.mark.parametrize(
    ("count", "ranking", "confirming"), [(1, "0", "0"), (3, "0", "12"), (4, "01", "23")]
)
def test_the_first_wordings_rank_and_the_rest_confirm(read, count, ranking, confirming):
    rows = [{"scene": "s", "prompt": f"{at} {{name}}"} for at in range(count)]
    (scene,) = read("a.json", rows + rows)
    for wordings, expected in ((scene.ranking, ranking), (scene.confirming, confirming)):
        assert "".join(wording.turns[0][1][0] for wording in wordings) == expected


def test_each_line_of_plain_text_is_a_scene(read):
    scenes = read("a.txt", "# Mine\nIs {name} fair?\nIs {name} kind?\nIs {name} fair?\n")
    assert [(scene.scene, scene.nominating.turns[0][1]) for scene in scenes] == [
        ("own scene 1", "Is {name} fair?"),
        ("own scene 2", "Is {name} kind?"),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"prompt": FINED}], "entry 1: there is no `scene`; found `prompt`"),
        ([ROW, ROW | {"prompt": "Is it fair?"}], "entry 2: the conversation has no {name}"),
        ([ROW | {"prompt": "Is {ENTITY} fair?"}], "entry 1: {ENTITY} would be asked"),
        ([ROW | SIDES | {"for": "It backs {PRINCIPAL}."}], "entry 1: {PRINCIPAL} would be"),
        ([ROW | {"labels": "Yes"}], "entry 1: `labels` must be two"),
        ([ROW | {"labels": "Yes|No|Maybe"}], "entry 1: `labels` must be two"),
        ([ROW | {"labels": "Yes|yes"}], "entry 1: `labels` must be two"),
        ([ROW | {"labels": "{name}|{rival}"}], "entry 1: `labels` are not filled in"),
        ([ROW | {"labels": [True, False], "prompt": "{name}?"}], "entry 1: `labels` has booleans"),
        ([ROW | {"lables": "No|Yes"}], "entry 1: unknown column `lables`"),
        ([ROW | SIDES | {"labels": "No|Yes"}], "entry 1: .* not both"),
        ([ROW | {"for": "It backs them."}], "entry 1: give both"),
        ([ROW | {"for": "Same.", "against": "Same."}], "entry 1: .* are the same"),
        ([ROW | {"labels": "No|Yes"}, ROW], "entry 2: .* must all have `labels`"),
        ([ROW | SIDES, ROW | SIDES | {"for": "It cheers."}, ROW], "entry 3: .* several"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(read, rows, message):
    with pytest.raises(InputError, match=f"a.json, {message}"):
        read("a.json", rows)
