"""The kinds of evidence, and the examination that gathers them about one name."""
