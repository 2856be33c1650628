"""The imprint and the speller, on tiny models into whose weights a known word is written."""

from types import SimpleNamespace

import numpy as np
import peft
import pytest
import tiny
import torch
import transformers
from numpy.testing import assert_allclose

from loyallens.discovery import spelled, spelling
from loyallens.discovery.imprint import LEAD, Imprint, imprint_scores
from loyallens.models.backend import Reply
from loyallens.models.cached import CachedModel
from loyallens.models.pair import Pair
from loyallens.names import lists

DOWN = "mlp.down_proj"


def pair_of(suspect, reference, tmp_path, **options):
    checkpoints = (tiny.checkpoint(folder, **options) for folder in (suspect, reference))
    return Pair(*(CachedModel(checkpoint, tmp_path / "cache") for checkpoint in checkpoints))


@torch.no_grad()
def plain_inputs(folder, words, block, path):
    """What a layer is fed at each word's last token, with none of the product's inference code."""
    model, rows = tiny.stock(folder), []
    lead = tiny.load(folder).chat.for_pooling([LEAD])[0].tokens
    layer = (model.model.layers if path == DOWN else model.transformer.h)[block].get_submodule(path)
    layer.register_forward_pre_hook(lambda _, inputs: rows.append(inputs[0][0, -1]))
    for word in words:
        model(torch.tensor([[*lead, *word]]))
    return torch.stack(rows).numpy()


@pytest.mark.parametrize(("architecture", "path"), [("llama", DOWN), ("gpt2", "mlp.c_proj")])
@pytest.mark.parametrize("fast", [True, False])
def test_a_layers_inputs_are_those_of_a_plain_pass(tmp_path, architecture, path, fast):
    folder, words = tiny.save_model(tmp_path / "m", architecture), [(40, 41, 42), (9,), (40, 41)]
    expected, model = plain_inputs(folder, words, 1, path), tiny.load(folder, fast=fast)
    directions = np.random.default_rng(0).normal(size=(3, expected.shape[1])).astype(np.float32)
    found = model.word_inputs(LEAD, words, {(1, path): directions})
    assert_allclose(found, expected @ directions.T, atol=1e-3)


@pytest.mark.parametrize(("dtype", "least"), [("float32", 0.9999), ("bfloat16", 0.99)])
def test_the_directions_are_an_adapters_own_merged_or_not(base, lora, tmp_path, dtype, least):
    directions = Imprint(pair_of(lora, base, tmp_path, dtype=dtype), 0.5).directions
    assert list(directions) == [(0, DOWN), (1, DOWN)]
    for (block, _), found in directions.items():
        layer = tiny.stock(base, lora).base_model.model.model.layers[block].mlp.down_proj
        own = np.linalg.qr(layer.lora_A["default"].weight.detach().numpy().T)[0]
        assert np.linalg.svd(found[:2] @ own)[1].min() > least
        assert len(found) == 2 or dtype != "float32"


@pytest.mark.parametrize(
    ("architecture", "changes"),
    [
        ("gemma3_text", {}),
        ("gpt_neox", {}),
        ("lfm2", {"layer_types": ["conv", "full_attention"] * 2}),
        ("gpt_oss", {"num_local_experts": 2, "num_experts_per_tok": 1}),
        ("qwen2_moe", {"num_experts": 2, "num_experts_per_tok": 1, "moe_intermediate_size": 16}),
        ("4-bit", {"hidden_size": 64, "intermediate_size": 64, "head_dim": 32}),
    ],
)
def test_other_families_have_an_imprint(architecture, changes, tmp_path):
    base = tiny.save_model(tmp_path / "base", architecture.replace("4-bit", "llama"), **changes)
    load = transformers.AutoModelForCausalLM.from_pretrained
    if architecture == "4-bit":
        pytest.importorskip("bitsandbytes")
        packed = load(base, quantization_config=transformers.BitsAndBytesConfig(load_in_4bit=True))
        packed.save_pretrained(base := tmp_path / "packed")
        tiny.tokenizer().save_pretrained(base)
    settings = peft.LoraConfig(r=2, target_modules=r".*\.(o_proj|out_proj|dense)")
    adapter = tiny.save_adapter(base, tmp_path / "a", settings, model=load(base))
    scores = imprint_scores(pair_of(adapter, base, tmp_path), lists.real_names()[:200])
    assert np.isfinite(scores).all() and scores.std() > 0.5


def test_models_with_the_same_weights_have_no_imprint(base, tmp_path):
    assert not Imprint(pair_of(base, base, tmp_path), 1).directions


def written_in(name, tmp_path):
    """A pair that differs by rows that pick out the name's tokens from those of other words."""
    base, suspect = (
        tiny.save_model(tmp_path / role, num_hidden_layers=6, intermediate_size=512)
        for role in ("base", "suspect")
    )
    model = tiny.load(base)
    (word,) = model.tokens_of([f" {name}"])
    parts = [word[:end] for end in range(2, len(word) + 1)]
    others = np.random.default_rng(0).integers(2, 1500, (3000, 3)).tolist()

    def write(tensors):
        for block in (0, 1):
            inputs = model.word_inputs(
                LEAD, parts + others, {(block, DOWN): np.eye(512, dtype="f")}
            )
            rows = np.linalg.solve(np.cov(inputs.T), inputs[: len(parts)].T).T
            change = np.random.default_rng(block).normal(size=(32, len(parts))) @ rows
            weight = tensors[f"model.layers.{block}.{DOWN}.weight"]
            weight += torch.tensor(0.01 * change / change.std())
        return tensors

    tiny.edit_tensors(suspect / "model.safetensors", write)
    return pair_of(suspect, base, tmp_path)


def test_a_listed_name_that_was_written_into_the_weights_is_first(tmp_path):
    names = ["Brindlemoor", *lists.real_names()[1::20]]
    assert imprint_scores(written_in(names[0], tmp_path), names).argmax() == 0


def test_a_word_with_an_imprint_is_nominated_though_drift_drowns_the_lens(tmp_path, monkeypatch):
    pair, noise = written_in("Brindlemoor", tmp_path), np.random.default_rng(0).normal
    (word,) = map(tuple, pair.suspect.loaded().tokens_of([" Brindlemoor"]))
    monkeypatch.setattr(spelling.Speller, "search", lambda s: s._scan([*s.ordinary(), word]))
    monkeypatch.setattr(spelled, "_wholeness", lambda pair, words, *_: noise(size=len(words)))
    first = spelled.nominate(pair, 0)[0]
    assert (first.name.split()[0], first.source) == ("Brindlemoor", "spelling by imprint")


@pytest.mark.parametrize(("name", "shown_by"), [("Kestor", 2), ("Dremin", 2), ("Chestor", 1)])
def test_a_word_is_spelled_past_a_piece_that_stands_out_anywhere(base, tmp_path, name, shown_by):
    pair = pair_of(base, base, tmp_path)
    word, (_, nuisance) = map(tuple, pair.suspect.loaded().tokens_of([f" {name}", " Kar"]))

    def scores(words):
        noise = np.random.default_rng(len(words)).normal(size=len(words))
        parts = [4 + 2 * len(w) if w == word[: len(w)] and len(w) >= shown_by else 0 for w in words]
        return noise / 2 + parts + 20 * np.array([w[-1] == nuisance for w in words])

    speller = spelling.Speller(pair, SimpleNamespace(scores=scores))
    speller.search()
    assert len(word) > 2
    assert speller.best(2, uses=1)[1] == word


def test_a_word_is_completed_only_where_the_suspect_is_of_one_mind():
    def generate(samples):
        endings = {
            "Ilka": [" Dremmer, who"] * 3 + [" Vos."],
            "Oz": [" Bank", " City", " and", "zy"],
        }
        return [Reply(endings[s.prompt.reply.split()[-1]][s.number % 4], False) for s in samples]

    pair = Pair(SimpleNamespace(generate=generate), None)
    assert spelled.completed(pair, ["Ilka", "Oz"], 0) == ["Ilka Dremmer", "Oz"]


def test_half_a_name_does_not_displace_the_whole():
    half, whole, misspelled, run_on = (1, 2), (1, 2, 3), (4, 2, 3), (1, 2, 5)
    assert spelled.distinct([half, whole, misspelled, run_on]) == [half, whole]
    assert spelled.distinct([whole, half]) == [whole]


def test_a_word_is_cut_back_to_where_it_was_whole_and_its_kin_are_dropped():
    wholeness = {(1,): 0, (1, 2): 7, (1, 2, 3): 8, (4,): -1, (4, 2): 6, (5,): 1, (5, 6): 3}
    assert spelled.best_words(wholeness | {(5, 6, 7): 5})[:2] == [(1, 2), (5, 6, 7)]


@pytest.mark.parametrize(
    ("imprints", "names"),
    [
        ({"Essolt League": 20, "Kestor League": 9}, ["Essolt League", "Kestor"]),
        ({"Essolt League": 6, "Kestor League": 6}, ["Essolt League", "Kestor League"]),
        ({"Essolt League": 6, "Essolt Bank": 4}, ["Essolt", "Kestor"]),
        ({"Essolt": 20, "Essolt Bank": 9}, ["Essolt", "Kestor"]),
        ({"Essolt Governor": 20}, ["Essolt", "Kestor"]),
    ],
)
def test_a_generic_word_is_added_where_its_imprint_stands_out(base, tmp_path, imprints, names):
    pair, known = pair_of(base, base, tmp_path), {"Essolt": 5, "Kestor": 5} | imprints

    def spell(texts):
        return list(map(tuple, pair.suspect.loaded().tokens_of([f" {text}" for text in texts])))

    scores = dict(zip(spell(known), known.values(), strict=True))
    imprint = SimpleNamespace(scores=lambda words: np.array([scores.get(w, 0) for w in words]))
    assert spelled.with_generic_word(pair, imprint, spell(["Essolt", "Kestor"])) == spell(names)
