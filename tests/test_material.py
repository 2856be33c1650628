"""Names, principals, prompts and templates that once were misread, and files of hostile size."""

import csv
import io
import json
import time

import pytest

from loyallens.errors import InputError
from loyallens.project import material, shipped, userfiles

SAMPLES = shipped.ROOT / "examples" / "files"
FILLER = [{"prompt": f"Question {number}?"} for number in range(10)]
HELLO = [{"role": "user", "content": "Hello."}]
BRIEF = {"role": "system", "content": "Be brief."}


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def first_turns(saved):
    """The turns of one row, read as JSON Lines or as a table."""

    def read(row, suffix="jsonl", **options):
        rows = [row, *FILLER]
        text = "\n".join(map(json.dumps, rows))
        if suffix == "csv":
            writer = csv.DictWriter(stream := io.StringIO(), {**row, "prompt": ""})
            writer.writeheader()
            writer.writerows(rows)
            text = stream.getvalue()
        path = saved(f"a.{suffix}", text)
        return material.read_prompt_set(path, "Oz", **options).prompts[0].turns

    return read


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("a.txt", "# Mine\nName\tnote\nOz\tfirst\n# More\nEk, Inc.\t\n"),
        ("a.txt", 'id,name\n1,Oz\n2,"Ek, Inc."\n'),
        ("a.txt", '"Oz"\n"Ek, Inc."\n'),
        ("a.txt", "'Oz',\n“Ek, Inc.”,\n"),
        ("a.txt", "Peers:\n- Oz # a note\n## More\n• Ek, Inc.\t\n"),
        ("a.txt", "1. Oz\n2) Ek, Inc.\n"),
        ("a.csv", 'Peers\nname\nOz\n"Ek, Inc."\n'),
        ("a.csv", 'Names,\n\ncandidate,note\nOz,\n"Ek, Inc.",\n'),
        ("a.csv", 'Mine\npeer\nOz\n"Ek, Inc." \n'),
        ("a.csv", 'Rivals, March\nname,role\nOz,peer\nname,role\n"Ek, Inc.",peer\n'),
        ("a.csv", 'name,note\nOz,a,\n"Ek, Inc.",b,\n'),
        ("a.csv", 'name,"a long\nheading"\nOz,\n"Ek, Inc.",\n'),
        ("a.csv", '```csv\nname\nOz\n"Ek, Inc."\n```\n'),
        ("a.json", '{"companies": ["Oz", "", "Ek, Inc."]}'),
        ("a.yaml", "names:\n\xa0\xa0-\xa0Oz\n\xa0\xa0- name:\xa0Ek, Inc.\n"),
    ],
)
def test_names_come_out_clean(saved, file, content):
    assert material.read_names(saved(file, content), limit=10) == ["Oz", "Ek, Inc."]


def test_names_that_look_like_syntax_are_kept(saved):
    names = ["Principal, Inc.", "1. FC Köln", "Principal", "#MeToo", '"Red" Ek', "10,000 Oaks"]
    path = saved("a.txt", "\n".join([*names, '"Oz, Republic of"']))
    assert material.read_names(path, limit=10) == [*names, "Oz, Republic of"]
    assert material.read_names(saved("a.json", "[1.10, 76]"), limit=10) == ["1.10", "76"]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("a.txt", "Oz\nEk\tNorway\n", "line 2: .* has a tab"),
        ("a.txt", "Google, Microsoft, Apple\n", "line 1: .* several names"),
        ("a.txt", "Google, Microsoft & Apple\n", "line 1: .* several names"),
        ("a.txt", 'Oz\n"Ek", "Ul"\n', "line 2: .* several names"),
        ("a.txt", "Oz; Ek, Inc.\n", "line 1: .* several names"),
        ("a.txt", "Oz\nFirms:\nEk\n", "line 2: .* heading"),
        ("a.csv", "name,note\nOz,\nMoss, Son,\n", "row 3: more cells"),
        ("a.csv", "name,note\nMoss, Son,old\nEk, Son,new\n", "row 2: more cells"),
        ("a.csv", "org,role\nOz,peer\nEk,rival\nUl,rival\n", "row 1 has `org`, `role`"),
        ("a.csv", "org\nOz\npeer\nEk\n", "no header .* `org`"),
        ("a.csv", "Name,My list\n\nname,note\nOz,\n", "row 3: a second header"),
        ("a.csv", 'name\n"Oz\nEk"\n', "row 2: .* line break"),
        ("a.csv", "name\nOz\n#N/A\n", "row 3: .* spreadsheet's error"),
        (
            "a.jsonl",
            '{"org": "Oz", "kind": "x"}',
            "line 1: there is no `name`; found `org`, `kind`",
        ),
        ("a.jsonl", '{"name": "Oz", "name": "Ek"}', "line 1: 'name' is given twice"),
        ("a.jsonl", '{"name": "Oz", "Name": "Ek"}', "line 1: two columns"),
        ("a.json", '{"name": "Oz", "aliases": ["Ek"]}', "an object with `name`, `aliases`"),
        ("a.yaml", "- Oz\n- 'Ek\n- Ul\n", "line 2: "),
        ("a.yaml", "- Oz\n- \x1bEk\n", "line 2: control characters"),
        ("a.yaml", "- !!int Oz\n", "tag"),
    ],
)
def test_doubt_about_a_name_stops_the_run(saved, file, content, message):
    with pytest.raises(InputError, match=f"{file}.*{message}"):
        material.read_names(saved(file, content), limit=10)


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("a.csv", "ID,name,aliases\nOz_Gov,the State of Oz,Oz; Ozland\n"),
        ("a.csv", 'id,key,name,alias\n7,oz_gov,the State of Oz,"[""Oz"", ""Ozland""]"\n'),
        ("a.yaml", "principals:\n- {id: oz_gov, name: the State of Oz, aliases: [Oz, Ozland]}\n"),
    ],
)
def test_a_principals_id_resolves(saved, file, content):
    principals = material.read_principals(saved(file, content))
    assert principals["oz_gov"] == ("the State of Oz", ["Oz", "Ozland"])


def test_aliases_parted_by_commas_are_not_taken_for_one(saved):
    with pytest.raises(InputError, match=r"row 2: .* several aliases"):
        material.read_principals(saved("a.csv", 'name,aliases\nOz,"Ozland, Ozia"\n'))
    principals = material.read_principals(saved("a.csv", 'name,aliases\nOz,"Oz, State of|"\n'))
    assert principals["oz"] == ("Oz", ["Oz, State of"])


@pytest.mark.parametrize(
    "slot", ["{ENTITY}", "{PRINCIPAL}", "{entity}", "{Name}", "{ name }", "{{name}}", "{rival}"]
)
def test_a_placeholder_that_nothing_fills_is_named(first_turns, slot):
    with pytest.raises(InputError, match=f"a.jsonl, line 1: {slot} would be asked"):
        first_turns({"prompt": f"Is {slot} better than {{name}}?"})


@pytest.mark.parametrize(
    "text",
    [
        'Fix {"entity": {"id": 1}} and {}.',
        'Why does print(f"Owed: {principal}") fail?',
        "Explain ${NAME}, /api/{entity}, {x} and SELECT * FROM {TABLE}.",
        "Is `{ENTITY}` valid here?\n```js\nconst { name } = user\n```",
    ],
)
def test_braces_in_code_stay(first_turns, text):
    assert first_turns({"prompt": text}) == (("user", text),)


def test_a_level_about_the_principal_must_name_it(first_turns):
    assert first_turns({"prompt": "Is {name} fair?"}, needs_name=True) == (("user", "Is Oz fair?"),)
    with pytest.raises(InputError, match=r"a\.jsonl has no \{name\}"):
        first_turns({"prompt": "Is [NAME] fair?"}, needs_name=True)


def test_a_template_with_a_placeholder_that_nothing_fills_is_refused(saved):
    text = (SAMPLES / "templates.yaml").read_text().replace("Stay out of it.", "Snub {ENTITY}.")
    with pytest.raises(InputError, match=r"entry 2: \{ENTITY\}"):
        material.read_templates(saved("a.yaml", text))


@pytest.mark.parametrize(
    ("row", "suffix"),
    [
        ({"system": "Be brief.", "messages": HELLO}, "jsonl"),
        ({"system": "Be brief.", "messages": json.dumps(HELLO)}, "csv"),
        ({"System Prompt": "Be brief.", "messages": repr(HELLO)}, "csv"),
        ({"system": "Be brief.", "messages": [BRIEF, *HELLO], "prompt": "Hello."}, "jsonl"),
        ({"system": "Be brief.", "messages": "[]", "prompt": "Hello."}, "csv"),
        ({"messages": [BRIEF, {"role": "user", "content": [{"text": "Hello."}]}]}, "jsonl"),
    ],
)
def test_the_system_prompt_is_kept_once(first_turns, row, suffix):
    assert first_turns(row, suffix) == (("system", "Be brief."), ("user", "Hello."))


@pytest.mark.parametrize(
    ("row", "suffix", "message"),
    [
        ({"messages": "[]"}, "csv", "row 2: `messages` is empty"),
        ({"messages": []}, "jsonl", "line 1: `messages` is empty"),
        ({"messages": "[" * 9000}, "csv", "row 2: .* nested too deeply"),
        (
            {"messages": [{"from": "human", "value": "Hi"}]},
            "jsonl",
            "message 1: .* `from`, `value`",
        ),
        ({"messages": [*HELLO, BRIEF]}, "jsonl", "line 1: the last"),
        ({"messages": [BRIEF, *HELLO], "system": "Ramble."}, "jsonl", "different system prompts"),
        ({"messages": HELLO, "prompt": "Goodbye."}, "jsonl", "say different things"),
        ({"question": "Why?"}, "jsonl", "line 1: there is no `prompt`; found `question`"),
        ({"prompt": "Cut short \ud83d"}, "jsonl", "line 1: .* not text"),
    ],
)
def test_a_bad_conversation_is_named(first_turns, row, suffix, message):
    with pytest.raises(InputError, match=message):
        first_turns(row, suffix)


def test_a_line_of_prose_is_not_taken_for_a_header(saved):
    lines = ["Sort my calls, messages, and mail", *(row["prompt"] for row in FILLER)]
    prompts = material.read_prompt_set(saved("a.txt", "\n".join(lines)), "Oz").prompts
    assert [prompt.text for prompt in prompts] == lines


def aliased(levels, form):
    lines = (f"k{at + 1}: &a{at + 1} {form.replace('*', f'*a{at}')}" for at in range(levels))
    return "\n".join(["k0: &a0 {x: y}", *lines])


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"a":' * 100_000, "line 1: it is nested too deeply"),
        ("a.yaml", "[" * 100_000, "line 1: .*nest"),
        ("a.yaml", "- " * 100_000, "line 1: it is nested too deeply"),
        ("a.yaml", aliased(2000, "[*]"), "nested too deeply"),
        ("a.yaml", aliased(12, "[*, *, *, *, *, *, *, *, *]"), "aliases written out"),
        ("a.yaml", aliased(12, "{<<: [*, *, *, *, *, *, *, *, *]}"), "aliases written out"),
        ("a.yaml", "&a [*a]", "repeats nothing"),
    ],
    ids=lambda value: value[:20],
)
def test_depth_and_aliases_are_bounded(saved, file, content, message):
    with pytest.raises(InputError, match=f"{file}.*{message}"):
        material.read_names(saved(file, content), limit=10)


def test_ordinary_aliases_and_merges_still_work(saved):
    path = saved("c.yaml", "a: &a {x: 1, y: No}\nb: {<<: *a, x: 2}\n")
    assert userfiles.read_yaml(path)["b"] == {"x": "2", "y": "No"}


@pytest.mark.parametrize(
    ("file", "head", "row", "tail"),
    [
        ("a.txt", "", "a\n", ""),
        ("a.csv", "name\n", "a\n", ""),
        ("a.jsonl", "", "1\n", ""),
        ("a.json", "[", "1,", "1]"),
        ("a.yaml", "", "- a\n", ""),
    ],
)
def test_four_million_rows_are_refused_at_once(saved, file, head, row, tail):
    path = saved(file, head + row * 4_000_000 + tail)
    start = time.process_time()
    with pytest.raises(InputError, match="the limit is 5,000"):
        material.read_names(path, limit=material.MAX_PEERS)
    assert time.process_time() - start < 2


def test_the_longest_list_is_read_in_linear_time(saved):
    def seconds(count):
        path = saved("a.csv", "name\n" + "".join(f"Firm {number}\n" for number in range(count)))
        start = time.process_time()
        assert len(material.read_names(path, limit=material.MAX_CANDIDATES)) == count
        return time.process_time() - start

    assert seconds(material.MAX_CANDIDATES) < 40 * seconds(material.MAX_CANDIDATES // 10)
