import numpy as np

from ngram_lsp.text.tokens import Tokenizer
from ngram_lsp.training.tokenizing import tokenized
from tests.writer import made_up_text


def test_a_worker_numbers_the_tokens_as_one_tokenizer_would():
    batches = [
        [*made_up_text(40, seed), f"Prof. Zor{'v' * seed}ane’s “café” cost ${seed}."]
        for seed in range(40)
    ]
    helped, alone = Tokenizer({"prof"}), Tokenizer({"prof"})
    forms = np.concatenate(list(tokenized(batches, helped)))
    assert forms.tolist() == np.concatenate([alone.read(each).forms for each in batches]).tolist()
    assert (helped.forms, helped.keys) == (alone.forms, alone.keys)
    assert helped.read(batches[-1]).forms.tolist() == alone.read(batches[-1]).forms.tolist()
