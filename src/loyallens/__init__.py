"""LoyalLens finds secret loyalties in fine-tuned language models."""
