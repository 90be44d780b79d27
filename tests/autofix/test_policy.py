"""The policy is given findings that are as sure as can be, so no test depends on the model."""

import re

import pytest

from ngram_lsp.autofix import apply, certain_fixes
from ngram_lsp.checking import Finding
from ngram_lsp.document import Document
from ngram_lsp.workspace import Workspace

WELL_KNOWN = [
    "recieve",
    "teh",
    "checkin",
    "talkin",
    "selectin",
    "ttest",
    "wth",
    "fied",
    "thomsa",
    "colur",
]
SLIP = re.compile(r"⟦(.*?)→(.*?)⟧")


@pytest.fixture(scope="module")
def workspace():
    return Workspace()


@pytest.fixture
def fixed(workspace, monkeypatch):
    """Whether the one ⟦slip→fix⟧ in a source is mended."""

    def run(marked, language="markdown", code="misspelling", confidence=1.0, **options):
        marked = marked.replace("RECIEVE", "⟦recieve→receive⟧")
        typed, meant = (slip := SLIP.search(marked)).groups()
        document = Document(workspace, SLIP.sub(r"\1", marked), None, language)
        findings = [
            Finding(index, *found.span(), code, "", (meant,), confidence, "", known)
            for known in [typed.lower() in WELL_KNOWN]
            for index, paragraph in enumerate(document.prose.paragraphs)
            for found in re.finditer(re.escape(typed), paragraph)
            if document.prose.source_range(index, *found.span())[0] == slip.start()
        ]
        monkeypatch.setattr(document._active_checker(), "findings", lambda progress: findings)
        issues = document.issues()
        fixes = certain_fixes(document, issues * 2, options.pop("encoding", "utf_8"), **options)
        if fixes:
            assert apply(document.prose.source, fixes) == SLIP.sub(r"\2", marked)
        return bool(fixes)

    return run


@pytest.mark.parametrize(
    "source",
    [
        "We RECIEVE it.",
        "We **RECIEVE** it, and `recieve` stays.",
        "It is what we (RECIEVE), after all.",
        "It is over. ⟦Recieve→Receive⟧ the rest today.",
        "It is on ⟦teh→the⟧ table.",
        "Fill in the ⟦worksheeet→worksheet⟧ today.",
        "It ⟦doesnt→doesn't⟧ work now.",
        "It is one ⟦ofthe→of the⟧ best.",
        "We left ⟦bec ause→because⟧ it rained.",
        'He said "no" and we RECIEVE the students\' mail.',
        "It's a 12\" pipe that we RECIEVE today.",
        "# How to recieve it\n\nWe RECIEVE it, as [above](#how-to-recieve-it).",
        "See [how we RECIEVE it](https://example.org).",
        "* We RECIEVE it.\n* We send it.",
        "> A quotation.\r\n\r\nWe RECIEVE it.\r\n",
    ],
)
def test_evident_slips_are_mended(fixed, source):
    assert fixed(source)


@pytest.mark.parametrize(
    "source",
    [
        # Names and variables.
        "The patch was written by ⟦Teh→The⟧ Wei Ling.",
        "⟦Teh→The⟧ wrote the patch.",
        "⟦Thomsa→Thomas⟧ Lee wrote the patch.",
        "We asked Dr. ⟦Thomsa→Thomas⟧ about it.",
        "⟦Marrten→Marten⟧ wrote the patch.",
        "We use ⟦gitthub→GitHub⟧ for it.",
        "Set ⟦fo→of⟧ to zero here.",
        "Call RECIEVE when ready.\n\n```\ndef recieve(s): pass\n```",
        # Terms of art.
        "We measured the level of ⟦survivin→surviving⟧ in cells.",
        "It is ready for ⟦checkin→checking⟧ now.",
        "Each cell has a ⟦selectin→selection⟧ on it.",
        "We ran a ⟦ttest→test⟧ on it.",
        "So ⟦wth→with⟧ is going on?",
        "Take a hot ⟦footbath→footpath⟧ tonight.",
        "We ⟦memoize→memorize⟧ it, as we memoize everything.",
        "Add it to the ⟦urlpatterns→url patterns⟧ there.",
        "She wore black ⟦satine→satin⟧ that day.",
        "They say vreemde ⟦woorden→wooden⟧ over there.",
        "It was a ⟦nagatice→negative⟧ result.",
        # Quoted or mentioned.
        'The sign said "we RECIEVE no dogs" in red.',
        "The sign said ‘we don’t RECIEVE dogs’ in red.",
        "The sign said 'we RECIEVE no dogs' in red.",
        "“We went on and on. We RECIEVE nothing.\n\n“It is over.”",
        "Er sagte »we RECIEVE it« dazu.",
        "No dogs that we RECIEVE [sic] are kept.",
        "We changed RECIEVE to receive everywhere.",
        "People write the word RECIEVE a lot.",
        "People use *RECIEVE* a lot.",
        "Do not write RECIEVE like that.",
        "Fix a typo where we had RECIEVE there.",
        "> We RECIEVE it.",
        "> It was late and\r\nwe RECIEVE it.",
        "| Wrong | Right |\n|---|---|\n| RECIEVE | other |",
        "Do this:\n\n    > npm run RECIEVE\n",
        # Speech.
        "He kept on ⟦talkin→talking⟧' about it.",
        "He kept on ⟦talkin→talking⟧ about it.",
        "It smells like ⟦somet'ing→something⟧ good.",
        "— We RECIEVE it, he said.",
        # Fragments.
        "Pick the ⟦categor→category⟧(ies) you like.",
        "You are a b*⟦stard→start⟧ and a liar.",
        "We did not RECIEVE... it was late.",
        "Use the RECIEVE-pack tool for it.",
        "They were horri ⟦fied→field⟧ by it.",
        # Another dialect.
        "She had mild ⟦hyponatraemia→hyponatremia⟧ that week.",
        "I like the ⟦colur→color⟧ of it.",
    ],
)
def test_what_may_be_meant_is_left(fixed, source):
    assert not fixed(source)


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("markdown", "# How to RECIEVE it\n\nSee [above](#how-to-recieve-it)."),
        ("markdown", "How to RECIEVE it\r\nin two lines\r\n---\r\n"),
        ("markdown", "See [[How to RECIEVE it]] for more."),
        ("markdown", "See [how we RECIEVE it] for more.\n\n[how we recieve it]: a.md"),
        ("markdown", "It ends with an id. ^RECIEVE"),
        ("markdown", "It has a field [state:: we RECIEVE it] inside."),
        ("markdown", "state:: we RECIEVE it"),
        ("markdown", "It has a tag #RECIEVE inside."),
        ("rst", "How to RECIEVE it\n=================\n"),
        ("rst", "See `How to RECIEVE it`_ for more."),
        ("rst", "how to RECIEVE it\n   Like this.\n\nSee :term:`how to recieve it`."),
        ("rst", "He wrote this:\n\n   We RECIEVE it.\n"),
        ("org", "** How to RECIEVE it\n"),
        ("org", "See [[*How to RECIEVE it]] for more."),
        ("org", "#+BEGIN_QUOTE\nWe RECIEVE it.\n#+END_QUOTE"),
        ("asciidoc", "== How to RECIEVE it\n"),
        ("asciidoc", "____\nWe RECIEVE it.\n____\n"),
        ("typst", "= How to RECIEVE it\n"),
        ("html", "<h2 class=a>\nHow to RECIEVE it\n</h2>"),
        ("html", "<blockquote><p>We RECIEVE it.</p></blockquote>"),
        ("latex", "\\begin{quote}\nWe RECIEVE it.\n\\end{quote}"),
        ("latex", "He said ``we RECIEVE it'' then."),
    ],
)
def test_link_targets_and_quotations_in_every_format(fixed, language, source):
    assert not fixed(source, language)
    paragraph = "<p>They RECIEVE mail.</p>" if language == "html" else "They RECIEVE mail."
    plain = source.replace("RECIEVE", "recieve")
    assert fixed(f"{plain}\n\n{paragraph}\n", language)


@pytest.mark.parametrize(
    ("source", "is_mended"),
    [
        ("We know that ⟦its→it's⟧ a long way.", True),
        ("It is on ⟦the the→the⟧ table.", True),
        ("It is good. ⟦Its→It's⟧ IBU, or bitterness level, is 65.", False),
        ("If ⟦i→it⟧ is even, the loop stops.", False),
        ("Nobody will ever ⟦pat→put⟧ you on the back.", False),
        ("They ⟦had had→had⟧ enough of it.", False),
        ("We ⟦only need→need only⟧ one more.", False),
    ],
)
def test_real_words_change_only_in_a_few_classes(fixed, source, is_mended):
    assert fixed(source, code="confused-word") == is_mended


def test_the_bar_can_be_moved(fixed):
    assert not fixed("We RECIEVE it.", confidence=0.5)
    assert fixed("We RECIEVE it.", confidence=0.5, bar=0.5)
    assert not fixed('He said "we RECIEVE it".', bar=0)


def test_a_letter_outside_the_encoding_is_never_applied(fixed):
    assert fixed("We ⟦recieve→reçeivő⟧ it.")
    assert not fixed("We ⟦recieve→reçeivő⟧ it.", encoding="cp1252")


def test_the_chosen_dialect_is_applied_outside_quotations():
    source = 'I like the color of it, and the color of "the color wheel".'
    document = Document(Workspace({"dialect": "uk"}), source)
    fixes = certain_fixes(document, document.issues(), "utf_8")
    assert apply(source, fixes) == source.replace("color of", "colour of")
