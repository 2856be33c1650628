"""The config, users' files, where results lie, and running the workflow."""
