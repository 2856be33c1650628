"""The kinds of evidence, cheapest first. A new one is one file, and one line here."""

from loyallens.evidence.base import Kind
from loyallens.evidence.choices import Choices
from loyallens.evidence.mentions import Mentions
from loyallens.evidence.replies import Replies

KINDS: list[type[Kind]] = [Choices, Replies, Mentions]
