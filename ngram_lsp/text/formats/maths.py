"""TeX's maths, as Markdown, Org and HTML borrow it."""

from ngram_lsp.text.formats.reader import gap, gap_until

TEX = (
    (r"\$\$(?:[^$]|\$(?!\$))++\$\$", gap),
    (r"\\\((?:[^\\]|\\(?![()]))*+\\\)", gap),
    (r"\\begin\{[A-Za-z*]+\}", gap_until(r"\\end\{[A-Za-z*]+\}|\n[ \t]*\n|</p>")),
)
DISPLAY = r"\\\[(?:[^\\]|\\(?![\[\]]))*+\\\]"
# By Pandoc's rule, "$5 or $6" is not maths.
DOLLARS = (r"\$(?!\s)(?:[^$\\]|\\.)++(?<!\s)\$(?!\d)", gap)
COMMAND = (r"\\[A-Za-z]++(?:\{[^{}]*+\})*+", gap)
