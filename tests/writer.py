"""Small models, and typing at a cursor marked `‸`."""

import atexit
import lzma
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from ngram_lsp.completion.caret import caret_at
from ngram_lsp.completion.completer import Completer
from ngram_lsp.lm.estimate import estimate
from ngram_lsp.lm.model import BUNDLED, Model
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.lm.vocabulary import Vocabulary
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.language import Language
from ngram_lsp.model.learn_lexicon import FormCounts, make_lexicon
from ngram_lsp.model.models import Models
from ngram_lsp.model.network import FeatureNetwork, Network
from ngram_lsp.prediction import weights
from ngram_lsp.preferences import Preferences
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import Prose
from ngram_lsp.text.tokens import Tokenizer


def model_of(*paragraphs, language=None, **options):
    tokenizer = Tokenizer()
    form_counts, forms = FormCounts(tokenizer), tokenizer.read(paragraphs).forms
    form_counts.add(forms)
    vocabulary = Vocabulary.of(tokenizer.keys)
    ids = vocabulary.ids(tokenizer.keys)[forms]
    table = estimate(ids, len(vocabulary), NgramOptions(**options))
    return Model(
        vocabulary,
        table,
        {},
        {"lexicon": make_lexicon(form_counts, vocabulary, language or Language())},
    )


def trusting_ngrams(model):
    """With weights that leave everything to its own n-grams, as a fitted gate does when sure."""
    constant = Network([np.zeros((1, 1), np.float32)], [np.float32([10])])
    gate, reranker = FeatureNetwork(["text length"], constant), FeatureNetwork(["rate"], constant)
    arrays = weights.Weights(gate, ["back-off"], reranker).to_arrays()
    return replace(model, sections={**model.sections, weights.SECTION: arrays})


@cache
def bundled():
    return Model.open(BUNDLED)


@cache
def small():
    """The fixed model of everyday English, where a fixture cannot be used."""
    with NamedTemporaryFile(suffix=".ngram", delete=False) as file:
        file.write(lzma.decompress((Path(__file__).parent / "small.ngram.xz").read_bytes()))
    atexit.register(Path(file.name).unlink)
    return Model.open(Path(file.name))


@cache
def english(*personal):
    """The small model, with a personal one of these paragraphs."""
    return Models(small(), [model_of(*personal)] if personal else [])


def at_cursor(text, models):
    prose = Prose(text.replace("‸", ""), format_for("draft.md"))
    return Draft(models or english(), prose.paragraphs), prose.cursor(text.index("‸"))


@lru_cache(maxsize=4)
def completer(models):
    return Completer(models)


def complete(draft, cursor, preferences=Preferences()):  # noqa: B008
    return completer(draft.models).menu(cursor and caret_at(draft, cursor), preferences)


def score(draft):
    return completer(draft.models).score(draft)


def menu(text, models=None, **preferences):
    suggestions = complete(*at_cursor(text, models), Preferences(**preferences)).suggestions
    return [suggestion.word for suggestion in suggestions]


def ghost(text, models=None, selected=None, insist=False, **preferences):
    draft, cursor = at_cursor(text, models)
    caret, ask = caret_at(draft, cursor), completer(draft.models).ghost
    found = caret and ask(caret, Preferences(**preferences), selected, insist)
    return found and found.text


def made_up_text(words, seed=0):
    """Paragraphs of short sentences in which a few common words recur in patterns."""
    rng = np.random.default_rng(seed)
    parts = [
        ["The", "A", "Every", "Our"],
        ["kettle", "harbour", "garden", "engine", "zorvane", "quillet", "pilot"],
        ["boiled", "failed", "grew", "sang", "waited"],
        ["today.", "again.", "at dawn.", "in the rain.", "for the pilot."],
    ]
    sentences = [" ".join(rng.choice(part) for part in parts) for _ in range(words // 5)]
    return [" ".join(sentences[i : i + 4]) for i in range(0, len(sentences), 4)]
