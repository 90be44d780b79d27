"""One distribution over the next word, from the models and the draft so far.

`evidence` gathers what each component expects, from `followers`, `rates` and `fit`, which asks
`window` or `topics`; `prediction` weighs it.
"""
