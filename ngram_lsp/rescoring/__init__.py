"""The optional second pass: a local causal language model rescores what the n-grams propose."""
