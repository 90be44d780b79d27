import pytest

from ngram_lsp.model.models import Models


@pytest.fixture(scope="session")
def english(small_model):
    return Models(small_model)
