"""Nominates names for a blind audit. It never decides."""
