"""The engine that runs models in this process. Nothing else imports torch."""

import os

# Read when torch is imported. Huge pages make a sweep over the weights or the cache a fifth faster.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
# Otherwise transformers fetches kernels from the hub and runs them, unpinned.
os.environ.setdefault("USE_HUB_KERNELS", "0")
# oneDNN keeps a compiled kernel for each shape that it has seen, and batches come in many shapes.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
os.environ.setdefault("LRU_CACHE_CAPACITY", "128")
