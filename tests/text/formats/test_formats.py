"""Each case is a source and its paragraphs, with " ¶ " between them and "□" for a gap."""

import pytest

from ngram_lsp.markers import GAP
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import paragraphs

LONG = "It goes on" + " and on" * 20 + "."

TEXT = [
    ("One line\nand the next.\n\n \nAnother.", "One line and the next. ¶ Another."),
    ("> This is better\n> then that.\n>\n> Next.", "This is better then that. ¶ Next."),
    (f"{LONG}\n{LONG}\nShort one.", f"{LONG} ¶ {LONG} ¶ Short one."),
    (f"Chapter One\n{LONG}", f"Chapter One ¶ {LONG}"),
    (f"{LONG}\nand more", f"{LONG} and more"),
    ("Buy:\n- eggs\n- some\n  milk\n2) tea", "Buy: ¶ eggs ¶ some milk ¶ tea"),
    ("It was late\n- too late - to go", "It was late - too late - to go"),
    ("It was in\n1984. Then we left.", "It was in 1984. Then we left."),
    ("a well-\nknown tune -\nand more", "a well-known tune - and more"),
    ("Two things:\n(1) this and\n(2) that", "Two things: (1) this and (2) that"),
    ("Title\n=====\nBody", "Title ¶ Body"),
    ("a _very_ *odd* `x y` my_name 2 * 3", "a very odd □ my_name 2 * 3"),
    ("cafe\u0301 co\u00adop\u00a0 a\fb", "café coop a b"),
    ("The price was <s>ten</s>", "The price was <s>ten</s>"),
    (
        "Chr*stmas, a**hole, bast*rd, size*count, f(x), stop!now",
        "□, □, □, size*count, f(x), stop!now",
    ),
    ("I don´t, we`ll, it‘s", "I don’t, we’ll, it’s"),
    (
        "a b*stard, sh!t, f***ing d*** categor(ies) colo(u)r (s)he [T]he end",
        "a □, □, □ □ □ □ □ □ end",
    ),
    ("the file(s) (see it) now!Then a note* (a) b", "the file(s) (see it) now!Then a note* (a) b"),
]
MARKDOWN = [
    ("> This is better\n> then that.", "This is better then that."),
    ("- This is better\n  then that.\n- Next", "This is better then that. ¶ Next"),
    ("# Read the #\nThe end came.", "Read the ¶ The end came."),
    ("Title {#id}\n===\nBody", "Title ¶ Body"),
    ("Pass the `--dry` to ``a ` b`` tool.", "Pass the □ to □ tool."),
    (
        "It was **un**likely, _so_ ~~not~~ my_name, 2 * 3.",
        "It was unlikely, so not my_name, 2 * 3.",
    ),
    ("a*b", "a*b"),
    ("On day _n_ or *m*, **u**nless", "On day □ or □, unless"),
    ("---\nslug: qzx\n\nlang: en\n---\nOne.\n\n---\n\nTwo.\n\n---\n", "One. ¶ Two."),
    ('+++\ntitle = "qzx"\n+++\nOne.', "One."),
    ("---\nslug: qzx\n\nNever closed.", "Never closed."),
    ("---\n\nA rule.\n\n---", "A rule."),
    ('See [the gide](/dcs/(a) "Ttle") and [@qzx2020, p. 4].', "See the gide and □."),
    ("[One][qzx], [two] <https://a.b>\n\n[qzx]: /url 'Ttle'", "One, two □"),
    ("As @qzx says in [[Qzx Page]] and [[Qzx|this one]]", "As □ says in □ and this one"),
    ("Done.[^qzx] Next\n\n[^qzx]: A note.\n\n    More.", "Done. Next ¶ A note. ¶ More."),
    ("An ![a red cat](cat.png) here ![qzx](a.png)", "An □ ¶ a red cat ¶ □ here □ ¶ qzx"),
    ("A ![qzx](/a/Qzx.svg) ![](a.png) ![qzx][qzx-badge] ![my cat][qzx]", "A □ □ □ □ ¶ my cat"),
    ("A\n```{r qzx}\ncode\n\n- more\n~~~\n```\nB", "A ¶ B"),
    ("````\n```\ncode\n````\nB", "B"),
    ("> ```\n> code\n\nB", "B"),
    ("A\n\n    code\n\n1. B\n\n    C\n\n        code\n\nD\n\n\tcode", "A ¶ B ¶ C ¶ D"),
    ("- [x] Done\n    - Nested\n      ```\n      code\n      ```\n- Next", "Done ¶ Nested ¶ Next"),
    ("It was in\n1984. Then we left.", "It was in 1984. Then we left."),
    ("| One | Two |\n|---|:-:|\n| `a|b` | c\\|d |", "One ¶ Two ¶ `a ¶ b`"),
    ("| One | Two |\n|---|:-:|\n| `a\\|b` | c\\|d |", "One ¶ Two ¶ c|d"),
    ("One | Two\n--- | ---\nThree | Four", "One ¶ Two ¶ Three ¶ Four"),
    ("Let $x_i$ cost $5 or $6, \\(y\\) \\[sic\\].", "Let □ cost $5 or $6, □ [sic]."),
    ("So\n$$\nqzx\n- y\n$$\nholds.\n\n$$\nopen\n\nNext", "So □ ¶ holds. ¶ Next"),
    ("A <!-- qzx --> <b>b</b>&eacute; <kbd>qzx</kbd>\n\n<!--\n\nqzx\n\n-->\nC", "A bé □ ¶ C"),
    ("::: {.callout-note}\nA [b]{.qzx}\n:::\n\n> [!NOTE]\n> C", "A b ¶ C"),
    ('!!! note "Qzx"\n\n    Body.\n\n```{note}\nMore.\n```\nEnd', "Body. ¶ More. ¶ End"),
    ("A {{< ref qzx >}} {% qzx %} :smile: {ref}`qzx` #qzx", "A □ □ □ □ □"),
    ("An open `qzx and [link](/qzx", "An open □ and link"),
    ("- A\n  ```\n  code\n\n  code\n- B\n\nC", "A ¶ B ¶ C"),
    ("Never put a <script> or <!-- here.\n\nNext", "Never put a □ or <!-- here. ¶ Next"),
    ("1.  A\n\n    > B\n\n    C\n\n        code", "A ¶ B ¶ C"),
    ("```{note}\nA\n\nB\n```\n\nC\n\n```\ncode\n```", "A ¶ B ¶ C"),
    (
        "````{admonition} Title\n:class: qzx\n\nA\n\n```py\ncode\n\ncode\n```\n\nB\n````\nC",
        "Title ¶ A ¶ B ¶ C",
    ),
    ("```{code-cell}\ncode\n\ncode\n```\nA", "A"),
    ("See [a](http://x.org/a_(b_(qzx))) here", "See a here"),
    ('A\n\n[a]: /url\n  "Qzx qzx"\n\nB', "A ¶ B"),
    ("Run:\n\n    > npm run qzx\n\n    - qzx\n\nDone", "Run: ¶ Done"),
    ("Term\n: One\n\n: Two\n\n    Three", "Term ¶ One ¶ Two ¶ Three"),
    ("Ça 🙂 *très* `é` [là](é) «**oui**»", "Ça 🙂 très □ là «oui»"),
    ('<div title="a <b> qzx">\nA `qzx` **b**\n</div>', "A □ b"),
]
MDX = [
    (
        "import Qzx from './qzx'\n\n<Qzx mode=\"wde\">We recieve {usrCnt} letters.</Qzx>",
        "□ We recieve □ letters. □",
    ),
    ("export const a = {\n  b: 1,\n\n  qzx: 2,\n}\n\nText {/* qzx */} here", "Text here"),
    ("<Tab on={() => {a > b}}>\n\n    Indented prose.\n\n</Tab>", "Indented prose."),
]
LATEX = [
    (
        r"A na\"ive caf\'{e} owner~\cite{qzx21} was \emph{realy} late. % tdoo",
        "A naïve café owner □ was realy late.",
    ),
    (
        r"gar\c{c}on, na{\"\i}ve, Stra\ss e, {\o}re, shelf{}ful",
        "garçon, naïve, Straße, øre, shelfful",
    ),
    (
        "It costs \\$4 and $\\beta$ grows.\n\nAn open $x\n\nWe recieve it.",
        "It costs $4 and □ grows. ¶ An open □ ¶ We recieve it.",
    ),
    ("An open \\emph{brace\n\n\\ref{key\n\nNext", "An open brace ¶ Next"),
    ("\\section*[Qzx]{One}\\label{qzx}\nTwo\n% qzx\nthree", "One ¶ Two three"),
    (r"``Yes''---so\ldots\ a\,b 5\%", "“Yes”—so… a b 5%"),
    (
        r"A cat\footnote{Or dog.} sat.\footnote{Yes.} Then",
        "A cat □ ¶ Or dog. ¶ □ sat. ¶ Yes. ¶ Then",
    ),
    ("So\n\\begin{align*}\nqzx\n\\end{align*}\nholds \\[ qzx \\] too", "So □ holds □ too"),
    ("\\begin{equation}\nqzx\n\nNext", "Next"),
    ("A\n\\begin{verbatim}\nqzx $\n\n% \\end{x}\n\\end{verbatim}\nB", "A ¶ B"),
    (r"\begin{itemize}[noitemsep]\item One \item[Term] Two\end{itemize}", "One ¶ Term ¶ Two"),
    (r"\begin{tabular}{ll} a & b \\ c & d \end{tabular}", "a ¶ b ¶ c ¶ d"),
    (r"\href{http://a.b/%20}{a link}, \url{a%b} \verb|$| \textcolor{qzx}{red}", "a link, □ □ red"),
    (r"\mine{qzx}[qzx]{qzx} and\citep[p.~4]{qzx} \vskip 3mm so", "□ and □ □ so"),
    (r"\mine{qzx}{This is plainly a bit of prose}", "This is plainly a bit of prose"),
    (
        "\\documentclass{qzx}\n\\parskip=1em\n\n\\def\\a#1{qzx\n\n}\\title{A title}\n"
        "\\begin{document}\nBody",
        "A title ¶ Body",
    ),
    ("\\documentclass{qzx}\n\nThe body came early.", "The body came early."),
    (r"\newcommand{\qzx}[1]{qzx #1} A \iffalse qzx \fi", "A □"),
    (r"\begin{center}{\Large Title}\end{center}\begin{quote}{One}\end{quote}", "Title ¶ One"),
    (r"\begin{minipage}[t]{3qzx}{\em One} two\end{minipage}", "One two"),
    (
        r"\item[lower case] One \item [word] Two \item[(i)] Three",
        "lower case ¶ One ¶ word ¶ Two ¶ Three",
    ),
    ("So \\be qzx \\ee holds \\bea qzx\n\nNext", "So □ holds □ ¶ Next"),
    (
        "\\documentclass{a}\\def\\go{\\begin{align}}\n\\newcommand{\\halt}{\\end{align}}\n"
        "\\newcommand{\\be}{\\begin{enumerate}}\\lstnewenvironment{mine}{}{}\n\n\\begin{document}\n\n"
        "So \\go qzx \\halt holds \\be here \\begin{mine}qzx\\end{mine}",
        "So □ holds □ here",
    ),
    ("A\\begin{circuitikz}qzx\n\nqzx\\end{circuitikz}B\\end{document}qzx\n\nqzx", "A ¶ B"),
]
RST = [
    ("=====\nTitle\n=====\nOne *two*\n**three** ``qzx``.", "Title ¶ One two three □."),
    (":ref:`qzx`, :doc:`a page <qzx>`, `a link <http://q>`_.", "□, a page, a link."),
    ("Like so::\n\n    qzx\n\n    qzx\n\nNext ::\n\n  qzx", "Like so: ¶ Next"),
    (".. code-block:: py\n   :qzx:\n\n   qzx\n\n.. _qzx:\n\n.. qzx\n   qzx\n\nText", "Text"),
    (".. note:: One\n   two\n\n   Three\n\n.. versionadded:: 1.2 Four", "One two ¶ Three ¶ Four"),
    (".. py:function:: qzx(a)\n\n   Does.\n\n   :param a: Is\n   :type a: qzx", "Does. ¶ Is"),
    ("* One\n  two\n* Three\n\nterm\n   Meaning", "One two ¶ Three ¶ term ¶ Meaning"),
    ("+---+---+\n| a | b |\n+---+---+\n\n=== ===\nc   d\n=== ===", "a ¶ b ¶ c ¶ d"),
    (">>> qzx\nqzx\n\nA |qzx| [#qzx]_\n\n.. [#qzx] Note", "A □ □ ¶ Note"),
    (
        '.. csv-table:: Title\n   :widths: qzx\n\n   One, "Two, too"\n\n   ``qzx``, Three\n\nA, b',
        "Title ¶ One ¶ Two, too ¶ Three ¶ A, b",
    ),
    (".. note:: One::\n\n      qzx\n\n        qzx\n\n   Two\n\nThree", "One: ¶ Two ¶ Three"),
    (":param a: One::\n\n        qzx\n\n    Two", "One: ¶ Two"),
]
ASCIIDOC = [
    (
        "= Title\nQzx Qzx\n:qzx: qzx\n\n== Next\nOne *two* _so_ `qzx`.",
        "Title ¶ Next ¶ One two so □.",
    ),
    ("https://a.b[A link^], {qzx}, <<qzx,this>> <<qzx>> image:q.png[Qzx]", "A link, □, this □ □"),
    ("[source,py]\n----\nqzx\n\nqzx\n----\nText\n\n qzx\n\n[source]\nqzx", "Text"),
    ("// qzx\n////\nqzx\n\n////\ninclude::qzx[]\nNOTE: Text", "Text"),
    (".Title\n====\n* One\ntwo\n** Three\n====\nTerm:: Is", "Title ¶ One two ¶ Three ¶ Term ¶ Is"),
    ('[cols="1,m"]\n|===\n|a |qzx\n\n|b\n|qzx\n|===\nc | d', "a ¶ b ¶ c | d"),
    ("Title\n-----\nText.footnote:[A note.]", "Title ¶ Text. ¶ A note."),
    (
        "Term::\n\n  One\n  two\n\n  Inner:: Three\n\nFour\n\n  qzx",
        "Term ¶ One two ¶ Inner ¶ Three ¶ Four",
    ),
]
ORG = [
    ("#+TITLE: One\n#+OPTIONS: qzx\n* TODO [#A] Two :qzx:\nThree", "One ¶ Two ¶ Three"),
    ("*One* /two/ =qzx= ~qzx~ and/or a/b, 1 + 2", "One two □ □ and/or a/b, 1 + 2"),
    ("[[qzx][A link]] [[qzx]] [cite:@qzx] <2020-01-01 Wed> $x$", "A link □ □ □ □"),
    ("#+BEGIN_SRC sh\nqzx\n\n- qzx\n#+END_SRC\n: qzx\n# qzx\nText", "Text"),
    ("Press *t* for -*- qzx: t -*-\n#+RESULTS:\n| qzx |", "Press □ for □"),
    ("#+begin_src\nqzx\n* Heading", "Heading"),
    ("* A\nSCHEDULED: <qzx>\n:PROPERTIES:\n:ID: qzx\n:END:\nText", "A ¶ Text"),
    ("- [ ] One\n  two\n- term :: Is\n| a | b |\n|---+---|", "One two ¶ term ¶ Is ¶ a ¶ b"),
    ("#+begin_quote\nText.[fn:: A note.]\n#+end_quote", "Text. ¶ A note."),
]
TYPST = [
    ("= One <qzx>\nTwo *so* _it_\n`qzx` $qzx$ @qzx.\n- Item", "One ¶ Two so it □ □ □. ¶ Item"),
    ('#import "qzx": a\n#set text(\n  font: "qzx",\n\n  qzx: 1,\n)\nText // qzx', "Text"),
    ('A #emph[b] #link("qzx")[c] #qzx(1).a d #link("qzx").', "A b c □ d □."),
    ('#figure(image("qzx"), caption: [One\n\nTwo [sic]])\nThree', "One ¶ Two [sic] ¶ Three"),
    ("#if qzx [One] else [Two] three", "One ¶ Two ¶ □ three"),
    ("Done.#footnote[A note.] Next", "Done. ¶ A note. ¶ Next"),
    ("```rs\nqzx\n\n```\n/* qzx\n\n*/ https://a.b/c \\# my_name", "□ # my_name"),
    ("#qzx(a, \n\nThe rest is read.", "The rest is read."),
    ("A /* qzx /* qzx */\n\nQzx qzx */ b", "A ¶ b"),
    ("So $ qzx\n\n  qzx + 1\n\n$ holds.", "So □ ¶ holds."),
    ("An open $x\n\nThe rest is $y$ read.", "An open □ ¶ The rest is □ read."),
]
HTML = [
    ("<title>One</title><p>Two\n\n<b>un</b>done</p><li>Three", "One ¶ Two undone ¶ Three"),
    ('<p title="a > qzx">A&nbsp;caf&eacute; <code>qzx</code><br>b &qzx;', "A café □ b □"),
    ("<script>a<p>qzx</script><!-- <p>qzx --><pre><p>qzx</pre><style>q</style>A", "A"),
    ("<!DOCTYPE html><p>A <code>open<p>Next <img alt=qzx> 1 < 2", "A □ ¶ Next □ 1 < 2"),
    ('<p>Open <a href="qzx\n<p>Next {{ qzx }}', "Open □ ¶ Next □"),
]
COMMIT = [
    (
        "Fix teh menu\n\n# On branch qzx\n# ------------------------ >8 ------------------------\n"
        "+wrng\n\nwrng",
        "Fix teh menu",
    ),
    ("fix(qzx)!: add it\nBody\ntext\n\n    qzx\n\nSigned-off-by: Qzx", "add it ¶ Body text"),
    ("Add\n\n- one\n- `qzx` two\ndiff --git a b\n\nqzx", "Add ¶ one ¶ □ two"),
    ("Merge branch 'fix-qzx' into qzx\n\n* fix-qzx:\n  Qzx qzx\n\nWhy: one", "Why: one"),
    ("Merge remote-tracking branch 'a/qzx'\n\nConflicts:\n\tqzx", ""),
    ("Merge the two lists", "Merge the two lists"),
    ('Revert "Qzx"\n\nThis reverts commit abc, reversing\nchanges made to qzx.\n\nOne', "One"),
    ("fixup! Qzx qzx", ""),
    ("Squashed commit of the following:\n\ncommit abc\nAuthor: Qzx", ""),
    ("One\n; qzx\n;\n;\tqzx\n\nTwo\n// qzx\n; -------- >8 --------\nqzx", "One ¶ Two"),
    ("One\n\n* Two\n\n> Qzx qzx. Lines starting\n> with '>' qzx\n>\n> On branch qzx", "One ¶ Two"),
]
MAIL = [
    ("From: Qzx\nSubject: Re: [qzx] Hello\n there\nX-Qzx: a\n\nOne\ntwo", "Hello there ¶ One two"),
    ("Hi\n\nOn 1 May 2020, Qzx wrote:\n\n> qzx\n> qzx\nYes.\n\n-- \nQzx\n\nQzx", "Hi ¶ Yes."),
    ("Note: this is prose.\n\n-----Original Message-----\nqzx", "Note: this is prose."),
    (
        "Content-Type: multipart/mixed\n\n--part-one\nContent-Transfer-Encoding: quoted-printable"
        "\n\ncaf=C3=A9 ow=\nner\n--part-one\nContent-Type: text/html\n\nqzx\n--part-one--",
        "café owner",
    ),
]
CASES = {
    "text": TEXT,
    "markdown": MARKDOWN,
    "mdx": MDX,
    "latex": LATEX,
    "rst": RST,
    "asciidoc": ASCIIDOC,
    "org": ORG,
    "typst": TYPST,
    "html": HTML,
    "gitcommit": COMMIT,
    "mail": MAIL,
}


def read(source, language, macros=None):
    return " ¶ ".join(paragraphs(source, format_for(None, language), macros)).replace(GAP, "□")


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [(language, *case) for language, cases in CASES.items() for case in cases],
)
def test_prose_is_told_from_markup(language, source, expected):
    assert read(source, language) == expected


def test_declared_arguments_of_a_macro_are_prose():
    source = r"A \mine{qzx}{realy}{qzx} cat \emph{qzx} \todo{qzx is a lot of odd words}"
    assert read(source, "latex", {"mine": [2], "emph": [], "todo": []}) == "A realy cat □ □"


@pytest.mark.parametrize("language", CASES)
def test_deep_nesting_is_survived(language):
    for opening, closing in ["[]", "()", "{}", ("<b>", "</b>"), ("\\emph{", "}"), ("#emph[", "]")]:
        source = f"A {opening * 10_000}b{closing * 10_000}\n\nThe last words."
        assert read(source, language).endswith("The last words.")


@pytest.mark.parametrize(
    ("language", "scrap"),
    [("markdown", "``\\"), ("html", "\\\\("), ("latex", "\\a{b c d e f g "), ("org", " *a")],
)
def test_a_long_run_of_unclosed_markup_does_not_stall(language, scrap):
    # Searching for each one's partner in turn would take many minutes at this size.
    assert read(f"A {scrap * 60_000}\n\nThe end.", language).endswith("The end.")
