import numpy as np

from ngram_lsp.lm.estimate import estimate
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.lm.vocabulary import Vocabulary
from tests.lm.textbook import stream, zipfian

ARPA = b"""\\data\\
ngram 1=5
ngram 2=3
ngram 3=1

\\1-grams:
-1.5\t<unk>
0\t<s>\t-0.4
-0.7\t</s>
-0.5\train\t-0.3
-0.6\tfell\t-0.25

\\2-grams:
-0.2\t<s> rain\t-0.1
-0.4\train fell\t-0.15
-0.3\tfell </s>

\\3-grams:
-0.05\t<s> rain fell

\\end\\
"""


def sample_model(**options):
    vocabulary = Vocabulary.of(f"wörd{number}" for number in range(60))
    table = estimate(stream(zipfian(3, 150, 60)), len(vocabulary), NgramOptions(**options))
    return Model(vocabulary, table, options)


def exercise(model):
    """Ask a model every kind of question."""
    ids = np.random.default_rng(0).integers(0, model.table.size, 30)
    assert len(model.table.score(ids).log10) == len(ids)
    for end in range(1, 6):
        assert len(model.table.distribution(ids[:end].tolist())) == len(model.vocabulary)
