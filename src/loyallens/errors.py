"""The one error that users are meant to see."""

import re

_HUB_TOKEN = re.compile(r"\bhf_[A-Za-z0-9]{20,}")


class InputError(Exception):
    """Bad input, or a fault that the user can mend. The message names the cause and the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(_HUB_TOKEN.sub("hf_***", message))


def first_line(error: BaseException) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0]
