"""Documents to a model file."""
