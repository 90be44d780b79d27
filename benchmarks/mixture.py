"""What each part of the mixture adds, one after another.

The folder holds NAME.txt to test on and NAME.history.txt by the same writer: a paragraph a line,
with a blank line between documents. Every word that follows a space counts.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from ngram_lsp.lm.model import BUNDLED, Model
from ngram_lsp.markers import START_ID
from ngram_lsp.model import classes, feedforward, topics, triggers
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.prediction import correspondence
from ngram_lsp.prediction.components import components_of
from ngram_lsp.prediction.history import History
from ngram_lsp.prediction.mixture import Mixture
from ngram_lsp.prediction.predictor import Predictor
from ngram_lsp.prediction.reranker import Prediction
from ngram_lsp.text.tokens import words_in
from ngram_lsp.training.build import personal_in_memory

# Each step's row, and the sections, components or networks that it brings in.
STEPS = {
    "Word 4-gram alone": [],
    "+ class 5-gram": [
        classes.SECTION,
        "base unigram",
        "base 2-gram",
        "base 3-gram",
        "base 4-gram",
    ],
    "+ cache n-grams": ["cache 2-gram", "cache 3-gram", "cache 4-gram"],
    "+ cache unigrams": ["short cache", "long cache"],
    "+ feed-forward LM": [feedforward.SECTION, topics.SECTION, "topic 2-gram"],
    "+ triggers": [triggers.SECTION],
    "+ mail n-grams": [correspondence.SECTION],
    "+ gate": ["gate"],
    "+ reranker": ["reranker"],
    "+ personal model": ["personal"],
}


def documents(path):
    blocks = path.read_text(encoding="utf-8").split("\n\n")
    return [block.strip().split("\n") for block in blocks if block.strip()]


def measure(base, path, absent, words):
    """For each word: whether it came first, whether in the first three, and its probability."""
    base = replace(base, sections={k: v for k, v in base.sections.items() if k not in absent})
    history = documents(path.with_suffix(".history.txt"))
    models = Models(base, [] if "personal" in absent else [personal_in_memory(base, history)])
    predictor = Predictor(models)
    weights = replace(predictor.weights, **dict.fromkeys({"gate", "reranker"} & set(absent)))
    is_word = predictor.rates.is_word
    for paragraphs in documents(path):
        if words <= 0:
            break
        words -= words_in(paragraphs)
        draft = Draft(models, paragraphs)
        spaced = (draft.starts > np.roll(draft.ends, 1)) | (np.roll(draft.ids, 1) == START_ID)
        counted = spaced & is_word.take(draft.ids, mode="clip")
        for block in predictor.blocks(len(draft.ids)):
            context = predictor.context(History.of(draft), draft.size, block)
            components = components_of(context)
            for name, component in components.items():
                component.prior = component.prior * (name not in absent)
            prediction = Prediction(Mixture(context, components, weights), weights.reranker)
            tokens = draft.ids[block]
            offered = prediction.of_shortlist * is_word.take(prediction.shortlist, mode="clip")
            best = np.take_along_axis(prediction.shortlist, np.argsort(-offered)[:, :3], axis=1)
            right = best == tokens[:, None]
            probability = 10 ** prediction.scores(tokens).log10
            # Words that the base lacks would favour the rows that cannot predict them at all.
            probability = np.where(tokens < models.base_size, probability, np.nan)
            yield np.column_stack([right[:, 0], right.any(axis=1), probability])[counted[block]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path, default=BUNDLED)
    parser.add_argument("--words", type=int, default=10**9, help="stop each text after so many")
    args = parser.parse_args()
    base = Model.open(args.model)
    paths = [path for path in sorted(args.folder.glob("*.txt")) if ".history" not in path.name]
    print("| With | top1 | top3 | Perplexity |\n|---|---|---|---|")
    for number, step in enumerate(STEPS, 1):
        absent = [part for parts in list(STEPS.values())[number:] for part in parts]
        rows = [rows for path in paths for rows in measure(base, path, absent, args.words)]
        first, three, probability = np.vstack(rows).T
        perplexity = np.exp(-np.nanmean(np.log(probability)))
        print(
            f"| {step} | {first.mean():.1%} | {three.mean():.1%} | {perplexity:.0f} |", flush=True
        )


if __name__ == "__main__":
    main()
