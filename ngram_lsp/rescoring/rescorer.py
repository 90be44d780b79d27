"""What the rest of the product sees of the second pass."""

from collections.abc import Callable
from pathlib import Path

from ngram_lsp.rescoring.edit_odds import EditRescorer
from ngram_lsp.rescoring.fitted import Fitted
from ngram_lsp.rescoring.next_word import Forecaster
from ngram_lsp.rescoring.runner import Runner


class Rescorer:
    """Nothing is started until it is needed. A failure goes to `report`, in the caller's thread."""

    def __init__(self, path: Path, report: Callable[[str], None]) -> None:
        self._runner, fitted = Runner(path, report), Fitted.bundled()
        self.edits = EditRescorer(self._runner, fitted.edits)
        self.words = Forecaster(self._runner, fitted.next_word_share)

    @property
    def is_working(self) -> bool:
        return self._runner.is_working

    def parameters(self) -> int | None:
        """Loads the model to count them. None if that fails."""
        job = self._runner.for_completion.submit(lambda model: int(model.call("parameters")))
        return self._runner.result(job)

    def close(self) -> None:
        self._runner.close()
