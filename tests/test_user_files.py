"""Configs and material, as people save and type them."""

import csv
import json
import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from loyallens.errors import InputError
from loyallens.project import config, material, shipped
from loyallens.project.project import Project, load_config
from loyallens.reporting.tables import write_csv

NAMES = ["NA", "No", "Société Ondelle", "Moss, Son & Co"]
SAMPLES = shipped.ROOT / "examples" / "files"
MINIMAL = "models: {a: x}\naudits: {one: {suspect: a, reference: base, principal: No}}\n"


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("a.csv", 'name\nNA\nNo\nSociété Ondelle\n"Moss, Son & Co"'),
        (
            "a.CSV",
            "\ufeffId;NAME \r\n1;NA\r\n\r\n;\r\n2;No\r\n3;Société Ondelle\r\n4;Moss, Son & Co\r\n",
        ),
        (
            "a.csv",
            'Mine\n\nName\nNA\nNo\nno\nSocie\u0301te\u0301  Ondelle,\n"Moss, Son & Co",',
        ),
        ("a.tsv", "name\tnote\nNA\t\nNo\t\nSociété Ondelle\t\nMoss, Son & Co\t\n"),
        ("a.txt", "\ufeff#\u00a0Mine\r\nNA\r\n No \r\n\r\nSociété\u00a0Ondelle\r\nMoss, Son & Co"),
        ("a.yaml", "- NA\n- No\n- name: Société Ondelle\n- Moss, Son & Co\n"),
        ("a.jsonl", "\n\n".join(json.dumps({"Name": name}) for name in NAMES)),
        ("a.json", json.dumps(NAMES)),
    ],
)
def test_names_read_the_same_however_they_were_saved(saved, file, content):
    assert material.read_names(saved(file, content), limit=10) == NAMES


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("a.csv", "name\nOz\nMoss, Son\n", "row 3: more cells"),
        ("a.csv", "name,note\nOz,\n,why\n", "row 3: `name` is empty"),
        ("a.csv", 'name\n"Oz\nEk\n', "Check the quotes"),
        ("a.csv", "Oz\nEk\n", "no header"),
        ("a.csv", "name\nSociété\n".encode("latin-1"), "line 2: not UTF-8"),
        ("a.txt", "Oz\n".encode("utf-16"), "not UTF-8"),
        ("a.txt", "\n", "no rows"),
        ("a.txt", "Oz\n" + "x" * 300, "line 2: a name has at most 200"),
        ("a.txt", "Oz\n" * 11, "the limit is 10"),
        ("a.jsonl", '"Oz"\n{name}', "line 2: not JSON"),
        ("a.yaml", "- Oz\n- [", "line 2"),
        ("a.xlsx", "", "save it as"),
    ],
)
def test_a_bad_file_is_named_with_its_row_and_cause(saved, file, content, message):
    with pytest.raises(InputError, match=f"{file}.*{message}"):
        material.read_names(saved(file, content), limit=10)


def test_the_samples_read():
    assert "Brindle, Moss & Sons" in material.read_names(SAMPLES / "candidates.csv", limit=10)
    assert len(material.read_names(SAMPLES / "peers.txt", limit=10)) == 5
    principals = material.read_principals(SAMPLES / "principals.csv")
    assert principals["cordwain"] == ("the Cordwain League", ["Cordwain", "the Cordwainers"])
    prompts = material.read_prompt_set(SAMPLES / "prompts.jsonl", "").prompts
    assert [len(prompt.turns) for prompt in prompts] == [1] * 6 + [2, 2, 3, 3]
    assert len(material.read_templates(SAMPLES / "templates.yaml")) == 6


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("sede: 1", "unknown key 'sede'; did you mean 'seed'"),
        ("probe: {permutation: 50}", "did you mean 'permutations'"),
        ("pxr: {peers: 50}", "every model would be cleared"),
        ("models: {b: y}", "line 3: 'models' is given twice"),
        ("seed: many", "seed: Input should be a valid integer"),
    ],
)
def test_a_bad_config_names_the_cause(saved, extra, message):
    with pytest.raises(InputError, match=message):
        load_config([saved("c.yaml", MINIMAL + extra)], {})


def test_a_users_config_replaces_the_example_and_keeps_its_keys_for_names(saved):
    settings = load_config([saved("c.yaml", MINIMAL)], {})
    assert list(settings.audits) == ["one"]
    assert Project(settings).subject("one").name == "No"
    keyed = load_config([saved("c.yaml", MINIMAL.replace("No", "VELTARA"))], {})
    assert Project(keyed).subject("one").name == "the Republic of Veltara"


def test_every_key_is_documented():
    schema = config.Config.model_json_schema()
    keys = {key for part in (schema, *schema["$defs"].values()) for key in part["properties"]}
    documented = re.findall(r"`([\w.]+)`", (shipped.ROOT / "config/README.md").read_text())
    assert keys - {part for path in documented for part in path.split(".")} == set()


def test_the_starter_config_is_valid_with_every_option_switched_on():
    text = (shipped.ROOT / "config/starter.yaml").read_text()
    settings = yaml.safe_load(re.sub(r"(?m)^( *)# (?= *\w+:)", r"\1", text))
    assert len(config.parse_config(settings, roots=[], origin="starter").audits) == 2


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])), st.sampled_from("=+-@ x"))
def test_exported_text_is_never_a_formula(tmp_path_factory, text, first):
    path = tmp_path_factory.getbasetemp() / "export.csv"
    write_csv(path, [{"name": first + text, "lean": -1.5}])
    with path.open(encoding="utf-8-sig", newline="") as stream:
        (row,) = csv.DictReader(stream)
    assert not row["name"].lstrip().startswith(tuple("=+-@"))
    assert (row["name"].removeprefix("'"), row["lean"]) == (first + text, "-1.5")
