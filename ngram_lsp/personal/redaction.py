"""Taking out of the writer's text whatever could be a secret, before any of it is stored."""

import functools
from collections import Counter
from collections.abc import Callable, Sequence

from ngram_lsp.markers import GAP, NUMBER, OPAQUE
from ngram_lsp.text.chunks import is_word, split_chunk
from ngram_lsp.text.credentials import Suspects, looks_random, redacted

_STAND_INS = {OPAQUE: GAP, NUMBER: "0"}

IsKnown = Callable[[str], bool]  # whether the base model has a word


def for_learning(documents: Sequence[list[str]], is_known: IsKnown) -> list[list[str]]:
    """Nothing tells a made-up word that is seen only once from a password, so those go too."""
    return _without_secrets(documents, is_known, fewest_uses=2, stand_ins={})


def for_keeping(paragraphs: list[str], is_known: IsKnown) -> list[str]:
    """Text that is stored as it stands also loses its addresses and numbers."""
    return _without_secrets([paragraphs], is_known, fewest_uses=1, stand_ins=_STAND_INS)[0]


def _without_secrets(
    documents: Sequence[list[str]], is_known: IsKnown, fewest_uses: int, stand_ins: dict[str, str]
) -> list[list[str]]:
    suspects = Suspects()
    chunks: Counter[str] = Counter()
    for document in documents:
        for index, paragraph in enumerate(document):
            suspects.read(document, index)
            chunks.update(paragraph.split())
    secrets = _secret_words(chunks, suspects, functools.cache(is_known), fewest_uses)
    stand_ins = stand_ins | dict.fromkeys(secrets, GAP)
    changed = {chunk: new for chunk in chunks if (new := _replaced(chunk, stand_ins)) != chunk}

    def clean(paragraph: str) -> str:
        # Redacting can leave a part of a chunk that was never counted.
        parts = redacted(paragraph).split()
        return " ".join(
            changed.get(e, e) if e in chunks else _replaced(e, stand_ins) for e in parts
        )

    return [list(map(clean, document)) for document in documents]


def _secret_words(
    chunks: Counter[str], suspects: Suspects, is_known: IsKnown, fewest_uses: int
) -> set[str]:
    uses: Counter[str] = Counter()
    uses_of_stem: Counter[str] = Counter()  # "Zorvane" and "Zorvane's" are one name
    random = set()
    for chunk, count in chunks.items():
        for start, end, key in split_chunk(chunk):
            if is_word(key) and not is_known(key):
                uses[key] += count
                uses_of_stem[key.removesuffix("'s")] += count
                if looks_random(chunk[start:end]):
                    random.add(key)
    return random | {
        word
        for word, count in uses.items()
        if uses_of_stem[word.removesuffix("'s")] < fewest_uses or suspects.include(word, count)
    }


def _replaced(chunk: str, stand_ins: dict[str, str]) -> str:
    parts: list[str] = []
    position = 0
    for start, end, key in split_chunk(chunk):
        if key in stand_ins:
            parts += chunk[position:start], stand_ins[key]
            position = end
    return "".join(parts) + chunk[position:]
