"""What differs between two models beside their weights: templates, tokenizers and settings."""

import difflib
import json
from typing import Any

from loyallens.models.checkpoint import Checkpoint
from loyallens.models.files import read_model_json

_BOOKKEEPING = {"transformers_version", "_from_model_config", "_commit_hash"}


def settings_texts(checkpoint: Checkpoint, description: dict[str, Any]) -> dict[str, str]:
    def shown(settings: dict[str, Any]) -> str:
        kept = {key: value for key, value in settings.items() if key not in _BOOKKEEPING}
        return json.dumps(kept, indent=1, sort_keys=True, ensure_ascii=False)

    generation = description.get("generation_config", {})
    for source in checkpoint.adapters:
        if (path := source.folder() / "generation_config.json").is_file():
            generation = read_model_json(path)
    return {
        "chat template": description.get("chat_template", "").replace("%}{", "%}\n{"),
        "system prompt": checkpoint.system_prompt or "",
        "template options": shown(checkpoint.template_options),
        "tokenizer": shown(description.get("tokenizer", {})),
        "generation config": shown(generation),
    }


def diffs(ours: dict[str, str], theirs: dict[str, str]) -> dict[str, str]:
    return {
        part: "\n".join(
            difflib.unified_diff(
                theirs[part].splitlines(), text.splitlines(), "reference", "suspect", lineterm=""
            )
        )
        for part, text in ours.items()
        if text != theirs[part]
    }
