"""The models in use, opened once and kept for as long as their files stay the same."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ngram_lsp.config import manifest
from ngram_lsp.config.settings import Settings
from ngram_lsp.config.watch import Watch, stamp
from ngram_lsp.engine import Engine
from ngram_lsp.errors import UserError, explain
from ngram_lsp.lm.loading import load_model
from ngram_lsp.lm.model import BUNDLED, Model
from ngram_lsp.model.models import Models
from ngram_lsp.sources.text_files import require_file

if TYPE_CHECKING:  # imported only if the user has named one
    from ngram_lsp.rescoring.rescorer import Rescorer

_FOR_BUNDLED = "Reinstall ngram-lsp, or name another model with --model or the model setting."
_FOR_CHOSEN = "Name a file made by `ngram-lsp train -o`, or an ARPA file."
_FOR_PERSONAL = "Run `ngram-lsp train` to rebuild it."


class ModelCache:
    def __init__(self, chosen: Path | None, report: Callable[[str], None]) -> None:
        self._chosen = chosen
        self._report = report
        self._opened: dict[Path, tuple[object, Model]] = {}
        self._engines: dict[tuple[Path, ...], Engine] = {}
        self._rescorer: Rescorer | None = None
        self._rescorer_file: object = None  # its path and stamp

    def engine(self, settings: Settings, watch: Watch) -> Engine:
        """Whatever is left of the models asked for. Raises UserError if there is no base."""
        self.drop_changed()
        base = self._base(settings, watch)
        watch.stamp(manifest.stamp_path())
        try:
            own = manifest.model_path()
        except (UserError, OSError) as error:
            self._report(explain(error))
            own = None
        user_models = [(own, _FOR_PERSONAL), (settings.shared_model, _FOR_CHOSEN)]
        paths = (
            base,
            *(path for path, remedy in user_models if path and self._try(path, remedy, watch)),
        )
        if paths not in self._engines:
            first, *others = (self._opened[path][1] for path in paths)
            self._engines[paths] = Engine(Models(first, others))
        return self._engines[paths]

    def rescorer(
        self, path: Path | None, watch: Watch, warn: Callable[[str], None]
    ) -> "Rescorer | None":
        """One that has failed is not tried again until its file or the setting changes."""
        if (file := path and (path, watch.stamp(path))) != self._rescorer_file:
            if self._rescorer:
                self._rescorer.close()
            self._rescorer, self._rescorer_file = None, file
            if path:
                from ngram_lsp.rescoring import rescorer

                self._rescorer = rescorer.Rescorer(path, warn)
        return self._rescorer

    def drop_changed(self) -> None:
        """While an old model is open, its text stays on disk, and Windows cannot delete it."""
        for old in [old for old, (seen, _) in self._opened.items() if stamp(old) != seen]:
            del self._opened[old]
            self._engines = {key: each for key, each in self._engines.items() if old not in key}

    def _base(self, settings: Settings, watch: Watch) -> Path:
        if self._chosen:
            self._open(self._chosen, _FOR_CHOSEN, watch)
            return self._chosen
        if settings.model and self._try(settings.model, _FOR_CHOSEN, watch):
            return settings.model
        self._open(BUNDLED, _FOR_BUNDLED, watch)
        return BUNDLED

    def _try(self, path: Path, remedy: str, watch: Watch) -> bool:
        try:
            self._open(path, remedy, watch)
        except UserError as error:
            self._report(str(error))
            return False
        return True

    def _open(self, path: Path, remedy: str, watch: Watch) -> None:
        seen = watch.stamp(path)
        if path in self._opened:
            return
        try:
            require_file(path)
            self._opened[path] = seen, load_model(path)
        except OSError as error:
            raise UserError(f"Cannot open the model {explain(error)}. {remedy}") from error
