"""The personal model: its sources, its store and retraining."""
