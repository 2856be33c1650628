"""Estimators: arrays and tables in, frozen dataclasses out."""
