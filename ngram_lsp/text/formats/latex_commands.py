"""What LaTeX's common commands and environments mean for the prose around them."""

from ngram_lsp.text.formats.patterns import names, regex

# One letter for each argument in braces: left out, part of the sentence, a paragraph of its
# own, or a note that interrupts the sentence.
OPAQUE, INLINE, BLOCK, NOTE = "oibn"

_ARGUMENTS = {
    "": """bf bfseries centering cleardoublepage clearpage displaystyle em footnotemark
        footnotesize frenchspacing hfill huge Huge ignorespaces indent it itshape large Large LARGE
        leavevmode mdseries noindent nolinebreak nopagebreak normalfont normalsize onecolumn pause
        protect raggedleft raggedright relax rm rmfamily sc scriptsize scshape sf sffamily sl
        sloppy slshape small tiny twocolumn unskip upshape xspace""",
    "o": """addbibresource bibliography bibliographystyle color documentclass glsadd hphantom
        hspace hyphenation include includeonly index input label nocite pagenumbering pagestyle
        phantom selectlanguage thispagestyle usepackage vphantom vspace""",
    "oo": """addtocounter addtolength DeclareMathOperator newcommand newtheorem providecommand
        renewcommand setcounter setlength""",
    "ooo": """addcontentsline DeclareDocumentCommand newenvironment NewDocumentCommand
        renewenvironment RenewDocumentCommand""",
    "i": """added alert emph enquote fbox framebox hbox hl hyperref makebox MakeLowercase
        MakeUppercase mbox only sout text textbf textit textmd textnormal textquote textrm textsc
        textsf textsl textup ul uline uncover underline""",
    "io": "replaced texorpdfstring",
    "oi": "colorbox hyperlink hypertarget raisebox rotatebox scalebox textcolor",
    "b": """abstract blockquote caption chapter framesubtitle frametitle paragraph part section
        subcaption subparagraph subsection subsubsection subtitle title""",
    "bb": "epigraph",
    "ob": "captionof parbox",
    "oob": "multicolumn multirow resizebox",
    "n": "endnote footnote footnotetext marginnote marginpar sidenote thanks",
}
SWITCHES = frozenset(names(_ARGUMENTS[""]))
ARGUMENTS = {name: kinds for kinds, table in _ARGUMENTS.items() for name in names(table)}

BREAKS = frozenset(
    names("""and bigskip bottomrule hline item maketitle medskip midrule newpage par smallskip
        tableofcontents tabularnewline toprule""")
)

SYMBOLS = {
    **dict.fromkeys(["quad", "qquad", "enspace", "space", "newline", "linebreak"], " "),
    **dict.fromkeys(["dots", "ldots", "textellipsis"], "…"),
    "textemdash": "—",
    "textendash": "–",
    "slash": "/",
    "lq": "‘",
    "rq": "’",
    "textquoteleft": "‘",
    "textquoteright": "’",
    "textquotedblleft": "“",
    "textquotedblright": "”",
    "textbackslash": "\\",
    "textasciitilde": "~",
    "textasciicircum": "^",
}
LETTERS = dict(
    zip(
        names("aa AA ae AE i j l L o O oe OE ss"),
        "åÅæÆıȷłŁøØœŒß",
        strict=True,
    )
)
ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)

MATHS = regex(
    r"(?:x{0,2}|fl)align(?:at|ed)?|array|d?math|displaymath|(?i:.*eqnarray.*)|equation|empheq|gather"
    r"|mathpar|multline|prooftree|tikzcd"
)
CODE = regex(
    r"(?i:.*(?:verbatim|.listing|tikz|picture|code|minted).*)|algorithmic|alltt|asy|.*axis|comment"
    r"|filecontents|forest|spec|thebibliography|gnuplot|fmffile|feynman|ganttchart|dot2tex|xy"
)
TITLED = frozenset(["alertblock", "block", "exampleblock", "frame"])
WITHOUT_ARGUMENTS = frozenset(
    names("""abstract center corollary definition description document enumerate example figure
        flushleft flushright itemize lemma proof proposition quotation quote remark table theorem
        titlepage verse""")
)
# Authors' usual names for the two ends of an equation, often defined in some other file.
MATHS_OPENERS = frozenset(names("be bea beq beqa beqn"))
MATHS_CLOSERS = frozenset(names("ee eea eeq eeqa eeqn"))
