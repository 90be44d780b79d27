import pytest

from tests.server.conftest import launch  # noqa: F401


@pytest.fixture
def name_rescorer(use_small_model):
    """Names one in the user's settings, beside the small model."""
    others = use_small_model.read_text()

    def name(path, wait=30):
        use_small_model.write_text(f"{others}rescorer = '{path}'\nrescorer-wait = {wait}\n")

    return name
