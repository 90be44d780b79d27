"""P(next word), from the models and the text so far.

A `Predictor` gathers a `Context`, from which each `Component` makes a distribution. The `Mixture`
weighs those, and a `Prediction` is the mixture with its likeliest words reranked.
"""
