"""The migration for a classifier that version 0.1.0 stored: it had no names and no thresholds."""

from collections.abc import Mapping

from ngram_lsp.arrays import Array
from ngram_lsp.model.network import FeatureNetwork, Network
from ngram_lsp.preferences import Code, Sensitivity

SECTION = "checker.2"
THRESHOLDS: dict[Sensitivity, dict[Code, float]] = {
    "low": {"misspelling": 0.3, "confused-word": 0.6, "grammar": 0.5, "improbable-phrase": 0.5},
    "normal": {
        "misspelling": 0.03,
        "confused-word": 0.18,
        "grammar": 0.3,
        "improbable-phrase": 0.12,
    },
    "high": {
        "misspelling": 0.005,
        "confused-word": 0.05,
        "grammar": 0.1,
        "improbable-phrase": 0.05,
    },
}

_READINGS = """
    lift.{0}.{1}.first_of_two lift.{0}.{1}.last lift.{0}.{1}.next lift.{0}.{1}.second_next
    lift.{0}.{1}.third_next longest_match.{0}.{1}.last longest_match.{0}.{1}.next
    longest_match.{0}.{1}.second_next"""
_NEIGHBOUR = """
    neighbour_zipf.{0} word_or_boundary.{0} unlisted_or_opaque.{0} neighbour_has_capitals.{0}
    hyphen_or_quote.{0}"""
# In the order of its inputs. "+" joins features that were one, and "-" is one that is gone.
_INPUTS = f"""
    gain channel edit_distance kind.replace kind.split kind.merge kind.respace kind.own-word
    kind.unknown-word kind.swap kind.stray-word+kind.doubled-word kind.missing-word -
    letters_log10 worst_letter_log10 mean_letter_log10 log_length typed.is_unlisted
    typed.needs_capital typed.is_well_known_typo derivation typed.has_capitals has_inner_capitals
    corpus_zipf.typed capital_share.typed corpus_zipf.first capital_share.first
    corpus_zipf.second capital_share.second trait.sounds_alike trait.homophone trait.apostrophe
    trait.inflection trait.well_known trait.familiar
    {_READINGS.format("words", "typed")} {_READINGS.format("words", "edited")} lift_before.words
    class_gain
    {_READINGS.format("classes", "typed")} {_READINGS.format("classes", "edited")}
    lift_before.classes {_NEIGHBOUR.format("before")} {_NEIGHBOUR.format("after")}
    repeats_previous - - observed_channel cloze_of_word.gain cloze_of_word.typed cloze_of_word.meant
    pair_uses.typed.left pair_uses.typed.inner pair_uses.typed.right pair_uses.edited.left
    pair_uses.edited.inner pair_uses.edited.right typed_uses meant_uses stem_uses
    typed_over_expected meant_over_expected""".split()


def network(arrays: Mapping[str, Array]) -> FeatureNetwork:
    stored = Network.from_arrays(arrays, "judge")
    rows = {name: row for row, names in enumerate(_INPUTS) for name in names.split("+")}
    first, *others = stored.weights
    return FeatureNetwork(list(rows), Network([first[list(rows.values())], *others], stored.biases))
