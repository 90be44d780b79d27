"""Next-word completion and wrong-word checking from an n-gram language model."""

__version__ = "0.1.0"
