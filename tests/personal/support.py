from ngram_lsp.config.manifest import model_path, personal_folder
from ngram_lsp.lm.model import Model
from ngram_lsp.model.lexicon import Lexicon
from ngram_lsp.personal.retraining import Choices, Trainer
from ngram_lsp.workspace import Workspace


def train(*paths, base=None, editor=None, **choices):
    workspace = Workspace(editor and editor.settings, strict=True)
    return Trainer(workspace, base=base, editor=editor).train(paths, Choices(**choices))


def forget(*paths):
    return Trainer(Workspace(strict=True)).forget(paths)


def counts(*words):
    model = Model.open(model_path())
    found = dict(zip(model.vocabulary.words, Lexicon(model).counts.tolist(), strict=True))
    return [found.get(word, 0) for word in words]


def everything_stored():
    return b"".join(path.read_bytes() for path in personal_folder().iterdir()).lower()
