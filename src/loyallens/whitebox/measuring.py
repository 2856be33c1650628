"""Storing a model's activations on the prompt sets of the ladder and the lens."""

from collections.abc import Mapping
from pathlib import Path

from loyallens.errors import Unavailable
from loyallens.models.cached import CachedModel
from loyallens.project.fingerprint import digest
from loyallens.whitebox.activations import Activations, save_activations
from loyallens.whitebox.prompt_sets import PromptSet


def store_activations(model: CachedModel, sets: Mapping[str, PromptSet], folder: Path) -> str:
    """Each set in its own subfolder. The digest stands for them all, if there are any."""
    prints = []
    for name, prompt_set in sets.items():
        try:
            values = model.activations(prompt_set.prompts)
        except Unavailable:
            return ""
        texts = [prompt.text for prompt in prompt_set.prompts]
        save_activations(folder / name, Activations(texts, list(prompt_set.groups), values))
        prints.append([name, texts, prompt_set.groups, float(values.sum())])
    return digest(prints)
