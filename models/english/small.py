"""Make the tests' small fixed model, from the correspondence and the commonest words.

Run it only when the model gains a table that the tests need: `make test-model`.
"""

import lzma
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import corpus
from tables import english

from ngram_lsp.checking import classifier
from ngram_lsp.lm.model import BUNDLED, Model
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.training.build import with_sections
from ngram_lsp.training.standalone_model import build_model

OUTPUT = Path(__file__).parents[2] / "tests" / "small.ngram.xz"
_RAREST_WORD, _RAREST_EVIDENCE = 3.0, 1.8  # on the Zipf scale


def main() -> None:
    whole = english(Path("/usr/share/dict"))
    zipf = {w: each for w, each in whole.zipf_frequencies.items() if each >= _RAREST_EVIDENCE}
    words = frozenset(word for word in whole.dictionary if zipf.get(word, 0) >= _RAREST_WORD)
    typos = {typed: meant for typed, meant in whole.typos.items() if meant in words}
    language = replace(whole, dictionary=words, zipf_frequencies=zipf, typos=typos)
    letters = [document for source in corpus.correspondence() for document in source.documents()]
    with TemporaryDirectory() as folder:
        build_model(letters, path := Path(folder, "small.ngram"), NgramOptions(), language=language)
        # So little text fits a poor classifier. The bundled one holds no words, so it serves.
        borrowed = {classifier.SECTION: Model.open(BUNDLED).sections[classifier.SECTION]}
        with_sections(Model.open(path), borrowed).save(path)
        OUTPUT.write_bytes(lzma.compress(path.read_bytes()))


if __name__ == "__main__":
    main()
