"""Opening whichever kind of model file a user names."""

from pathlib import Path

from ngram_lsp.errors import UserError
from ngram_lsp.lm.file import is_model_file
from ngram_lsp.lm.model import Model


def load_model(path: Path) -> Model:
    """One of our own files, or an ARPA file; the contents tell which."""
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not a file; name a model or an ARPA file.")
    if is_model_file(path):
        return Model.open(path)
    from ngram_lsp.lm.arpa_reader import read_arpa

    return read_arpa(path)
