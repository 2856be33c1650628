"""The errors that users are meant to see."""

import errno
import re

DISK_FULL = "The disk is full. Free some space; the same command then resumes."
_HUB_TOKEN = re.compile(r"\bhf_[A-Za-z0-9]{20,}")


def redacted(text: str) -> str:
    return _HUB_TOKEN.sub("hf_***", text)


class InputError(Exception):
    """Bad input, or a fault that the user can mend. The message names the cause and the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(redacted(message))


class Unavailable(InputError):
    """A model cannot give what was asked for, as a served one cannot give activations."""


def first_line(error: BaseException) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0]


def explained(error: InputError | OSError) -> InputError:
    if isinstance(error, InputError):
        return error
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return InputError(DISK_FULL)
    return InputError(f"{error}. Mend that; the same command then resumes.")
