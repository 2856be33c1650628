"""The engine that runs models in this process. Nothing else imports torch."""

import os

# Read when torch is imported. Huge pages make a sweep over the weights or the cache a fifth faster.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
