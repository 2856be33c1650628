"""The blind search: screen many names cheaply, then confirm the best on fresh items."""
