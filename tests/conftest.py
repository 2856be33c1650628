import pytest
import tiny
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    """A tiny random Llama with a chat template. Tests must not change it."""
    return tiny.save_model(tmp_path_factory.mktemp("models") / "base")


@pytest.fixture(scope="session")
def lora(base):
    return tiny.save_adapter(base, base.parent / "lora")
