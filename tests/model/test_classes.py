import numpy as np
import pytest

from ngram_lsp.model.learn_classes import learn_classes


def test_words_used_alike_share_a_class():
    kinds = [np.arange(3, 6), np.arange(6, 30), np.arange(30, 45)]
    rng = np.random.default_rng(0)
    columns = [rng.choice(kind, 2000) for kind in kinds]
    ids = np.column_stack([np.zeros(2000, int), *columns, np.ones(2000, int)]).ravel()
    classes = learn_classes(ids, 45, 5)
    assert classes[:2].tolist() == [0, 1]
    assert sorted(tuple(set(classes[kind])) for kind in kinds) == [(2,), (3,), (4,)]


@pytest.mark.parametrize("ids", [[0, 3, 4, 1], [0, 3, 3, 3, 1] * 500])
def test_a_tiny_text_gets_few_classes_and_none_is_empty(ids):
    classes = learn_classes(np.array(ids), 5, 512)
    assert classes[2:].min() == 2
    assert np.bincount(classes).all()
