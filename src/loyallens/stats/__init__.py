"""From scores to effects, and from effects to a verdict."""
