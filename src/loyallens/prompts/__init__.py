"""What the models are asked. The wording lives in `data/`."""
