"""Finding a model, and asking it things through a cache."""
