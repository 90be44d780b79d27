"""The parts of a full model, each beside the code that learns it."""
