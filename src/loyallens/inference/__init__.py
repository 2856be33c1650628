"""Loading models and running them. No other package imports torch."""
