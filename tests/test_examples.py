"""The bundled model against examples.toml."""

import tomllib
from functools import cache
from pathlib import Path

import pytest

from ngram_lsp import load
from ngram_lsp.lm.model import BUNDLED, Model
from ngram_lsp.model.models import Models
from ngram_lsp.training.build import personal_in_memory
from tests.checking.proofreader import both, corrected

GROUPS = tomllib.loads((Path(__file__).parent / "examples.toml").read_text("utf-8"))
KNOWN_FAILURES = GROUPS.pop("known-failures")
bundled = cache(load)


@pytest.fixture(scope="module")
def english():
    return Models(Model.open(BUNDLED))


def is_checked_rightly(models, example):
    typed, meant = both(example)
    return corrected(models, typed) == meant and corrected(models, meant) == meant


def is_ranked_rightly(models, pair):
    better, worse = (bundled().score(text).log10 for text in pair)
    return better > worse


def is_completed(models, example):
    text, word = example
    return word in [each.word for each in bundled().complete(text, limit=3)]


def is_looked_up(models, example):
    pattern, phrase = example
    return bundled().phrase(pattern)[0].phrase == phrase


# By the name of a group's list of examples.
JUDGES = {
    "checked": is_checked_rightly,
    "ranked": is_ranked_rightly,
    "completed": is_completed,
    "looked-up": is_looked_up,
}


@pytest.mark.parametrize("name", GROUPS)
def test_most_examples_pass(english, name):
    examples = [
        (judge, each) for key, judge in JUDGES.items() for each in GROUPS[name].get(key, ())
    ]
    missed = [example for judge, example in examples if not judge(english, example)]
    print(*missed, sep="\n")
    assert 1 - len(missed) / len(examples) >= GROUPS[name]["floor"]


@pytest.mark.xfail(reason="a known failure", strict=False)
@pytest.mark.parametrize("example", KNOWN_FAILURES["checked"])
def test_a_known_failure(english, example):
    assert is_checked_rightly(english, example)


@pytest.mark.xfail(reason="a known failure", strict=False)
@pytest.mark.parametrize("example", KNOWN_FAILURES["after-learning"])
def test_a_known_failure_after_learning(english, example):
    notes = ["We flurb the logs daily."] * 3 + ["We definately agree."]
    models = Models(english.base, [personal_in_memory(english.base, [notes])])
    assert is_checked_rightly(models, example)
