"""What each group of the checker's features adds: the classifier is fitted again without it.

The figure is the share of real mistakes whose first fix is right, when the thresholds are scaled
to give one underline in 1,000 words of edited prose. DATA is laid out as for scoreboard.py, and
PROSE is a folder of .txt files that the model has not read, with a paragraph a line.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from measuring import EDITED, documents

from ngram_lsp.checking import Checker
from ngram_lsp.checking.classifier import Classifier
from ngram_lsp.checking.fit_classifier import as_drafts, make_lessons, train
from ngram_lsp.checking.records import FEATURE_NAMES
from ngram_lsp.lm.model import BUNDLED, Model
from ngram_lsp.lm.options import no_progress
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.preferences import Preferences

GROUPS = {
    "Nothing": (),
    "Cloze model": ("cloze_",),
    "N-gram details, but for the gains": ("lift", "longest_match"),
    "Error model and confusions": ("channel", "observed_channel", "trait"),
    "Letter n-grams, affixes and world frequency": (
        "letters_",
        "worst_letter",
        "mean_letter",
        "derivation",
        "world_zipf",
    ),
    "Neighbours": ("neighbour_", "word_or_", "unlisted_or_", "hyphen_or_", "is_in_fragment"),
    "Constraints": ("constraint_",),
    "The document": ("pair_uses", "typed_uses", "meant_", "stem_uses", "typed_over_"),
}
CODES = "misspelling", "confused-word", "grammar"
KINDS = "real-word", "non-word", "split-merge"


def detected(models, classifier, drafts):
    """For each draft, its findings with the probability that each is a mistake."""
    checkers = [Checker(Draft(models, each), Preferences(), classifier) for each in drafts]
    Checker.examine_together(checkers, Draft(models, [text for each in drafts for text in each]))
    for checker, paragraphs in zip(checkers, drafts, strict=True):
        draft = Draft(models, paragraphs)
        probability = {
            (draft.paragraph_of(each.span[0]), draft.starts[each.span[0]]): each.probability
            for each in checker.detections()
        }
        yield [(f, probability[f[:2]]) for f in checker.findings() if f.code in CODES]


def figures(models, classifier, args):
    classifier.thresholds = {"normal": dict.fromkeys(CODES, 0.01)}
    clean = [each for domain in EDITED for each in documents(args, domain)]
    words = sum(len(text.split()) for each in clean for text in each)
    alarms = [p for found in detected(models, classifier, clean) for _, p in found]
    threshold = sorted(alarms, reverse=True)[words // 1000]

    paths = sorted((args.data / "errors").glob("*.jsonl"))
    rows = [json.loads(line) for path in paths for line in path.open(encoding="utf-8")]
    fixed = {kind: [] for kind in KINDS}
    found = detected(models, classifier, [[row["text"]] for row in rows])
    for row, findings in zip(rows, found, strict=True):
        text = row["text"]
        results = {
            (text[: f.start] + f.suggestions[0] + text[f.end :]).lower()
            for f, probability in findings
            if probability > threshold and f.suggestions
        }
        for error in (each for each in row["errors"] if each["kind"] in fixed):
            right = text[: error["start"]] + error["right"] + text[error["end"] :]
            fixed[error["kind"]].append(right.lower() in results)
    return [f"{np.mean(fixed[kind]):.1%}" for kind in KINDS]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("prose", metavar="PROSE", type=Path)
    parser.add_argument("--words", type=int, default=1_000_000, help="of PROSE to fit on")
    parser.add_argument("--model", type=Path, default=BUNDLED)
    args = parser.parse_args()
    model = Model.open(args.model)
    texts = (path.read_text("utf-8") for path in sorted(args.prose.glob("*.txt")))
    paragraphs = [line for text in texts for line in text.split("\n") if line]
    lessons = make_lessons(model, as_drafts(paragraphs, args.words), no_progress)
    print("| Without |", " | ".join(KINDS), "|\n|---|---|---|---|")
    for group, prefixes in GROUPS.items():
        network = train(lessons, [name for name in FEATURE_NAMES if not name.startswith(prefixes)])
        row = figures(Models(model), Classifier(network, {}), args)
        print(f"| {group} |", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
