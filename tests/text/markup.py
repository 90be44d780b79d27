"""Scraps of every format's markup, for building awkward documents."""

from ngram_lsp.text.formats.patterns import names

LANGUAGES = names("text markdown mdx latex rst asciidoc org typst html gitcommit mail")
LANGUAGES += names("python javascript tsx rust go cpp java csharp ruby lua sh yaml toml")

_COMMON = [
    *names("word Word the é e\u0301 🙂 don’t 1 . , : ; ! ? - -- ' \" ( ) [ ] { } < > | * ** _ ` $"),
    *names("\\ / // # + = ~ ^ @ & % https://a.org/b \u00ad \u200b \ufeff \ufffc"),
    *[" ", " ", " ", "  ", "    ", "\t", "\n", "\n", "\n\n", "\n\n", "\r\n", "\r\n\r\n", "\r"],
    *["\f", "\u2028", "\u00a0", "\n- ", "\n* ", "\n1. ", "\n> ", "some more words ", "well-\n"],
    "long " * 27 + "line.\n",
]
_HTML = [
    *names("<p> </p> <b> </b> <br> <code> </code> <pre> </pre> <li> <!-- --> &amp; &eacute; {{ }}"),
    *['<a href="', '">', "<script>", "</script>", "{% ", " %}", "<!-- ngram-lsp: disable -->"],
]
_MARKDOWN = [
    *names(r"](x) ]( ![ [^1] [^1]: [[ ]] [@ $$ ~~ == {/* */} %% ^[ \( \) \[ \] `` ::: {#"),
    *["```\n", "\n```\n", "~~~\n", "---\n", "+++\n", "a: b\n", "\n# ", "|-|-|\n", "\n!!! note\n"],
    *["```{note}\n", "\nimport x\n", "<!-- ngram-lsp: disable-next-line -->", *_HTML],
]
_DOCUMENTATION = [
    "\n@param a ",
    "\n@example\n",
    "\n>>> ",
    "::\n",
    "```",
    "x = 1;\n",
    "{@a ",
    "<pre>",
]
_SLASHES = [
    "\n// more words\n",
    "\n// ",
    " // ",
    "\n/// ",
    "/* ",
    "\n/** ",
    "\n * ",
    "*/",
    "}\n",
    *_DOCUMENTATION,
]
_HASHES = [
    "\n# more words\n",
    "\n# ",
    "\n# ",
    " # ",
    "# ngram-lsp: disable\n",
    '"""',
    "1,\n",
    *_DOCUMENTATION,
]
_OWN = {
    **dict.fromkeys(names("javascript tsx go java"), (*_SLASHES, "${", '"""')),
    **dict.fromkeys(names("rust cpp csharp"), (*_SLASHES, 'r#"', 'R"a(', ')a"', '@"', "\n#if 0\n")),
    **dict.fromkeys(names("python toml yaml"), (*_HASHES, '\n"""', "'''", "\na:\n", "a: |\n")),
    **dict.fromkeys(names("ruby sh"), (*_HASHES, "<<-A", "\nA\n", "\n=begin\n", "\n=end\n", "$(")),
    "lua": ["\n-- more words\n", "\n-- ", "\n--- ", "--[[", "[[", "]]", *_DOCUMENTATION],
    "text": ["[ngram-lsp: disable-line]", "\n----\n", "•"],
    "markdown": _MARKDOWN,
    "mdx": _MARKDOWN,
    "html": [*_HTML, "<![CDATA[", "<?php", "\\(", "\\begin{a}"],
    "latex": [
        *names(r"\emph{ \footnote{ \section{ \cite{ \mine{ \textcolor{ \item \item[ \\ \' \c \ss"),
        *names(r"\begin{verbatim} \end{verbatim} \begin{align} \end{align} \begin{frame} \[ \]"),
        *names(r"\documentclass{a} \begin{document} \title{ \title \verb| \def\a \( $$ `` \url{"),
        *names(r"\be \ee \def\be{\begin{a}} \begin{quote}{ {\em \end{document}"),
        "% ngram-lsp: disable-line\n",
    ],
    "rst": [
        *["\n.. csv-table::\n\n  ", "\n.. note:: a::\n\n     "],
        *["::\n\n", "\n.. ", "\n.. note:: ", "\n.. code::\n", "\n   ", "\n=====\n", "\n:a: "],
        *["``", "`_", ":ref:`", " [#]_", "\n== ==\n", "\n| ", "\n>>> ", ".. ngram-lsp: disable"],
    ],
    "asciidoc": [
        *["\n----\n", "\n////\n", "\n|===\n", "\n[source]\n", '\n[cols="1,m"]\n', "\n== ", "\n= "],
        *["footnote:[", "link:a[", "image:", "{a}", "<<", ">>", ":: ", "\n:a: ", "((", "))", "++"],
    ],
    "org": [
        *["\n#+begin_src\n", "\n#+end_src\n", "\n:PROPERTIES:\n", "\n:END:\n", "\n#+title: "],
        *["[[", "][", "]]", "[fn::", "[fn:1]", "\n| ", " :tag:", "src_a{", "@@a:", "\\[", "\\("],
    ],
    "typst": [
        *["#let a = ", "#emph[", "#f(", "#f", "#footnote[", "#if a ", " else ", "#{", "#[", "```"],
        *["/*", "*/", "\n= ", "@a[", "<a>", "\\u{e9}", "// ngram-lsp: disable-file\n"],
    ],
    "gitcommit": [
        "\n; ",
        "\nMerge tag '",
        "\n> a '>'",
        "\n# ",
        "\nSigned-off-by: ",
        "fix(a): ",
        "\ndiff --git ",
        "\n```\n",
    ],
    "mail": [
        *["From: a\n", "Subject: ", "Content-Transfer-Encoding: quoted-printable\n", "=C3=A9"],
        *["=\n", "\n-- \n", "\n--part-one\n", "a@b.c wrote:\n", "Content-Type: image/png\n"],
    ],
}


def scraps(language):
    return [*_COMMON, *_OWN[language] * 2]


def jumble(random, language, most):
    return "".join(random.choices(scraps(language), k=random.randint(0, most)))
