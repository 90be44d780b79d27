"""What comments hold besides prose: code, lines for tools, and licences. Told by shape alone."""

import re

from ngram_lsp.text.formats.patterns import regex

FOR_TOOLS = r"""(?x:
    (?:type|noqa|nosec|pragma|fmt|isort|mypy|ruff|flake8|py(?:lint|right|type|re)|coding|vim?|ex
      |go|nolint|lint|rubocop|luacheck|stylua|selene|typos|cspell|spell-checker|codespell|tslint
      |yaml-language-server|renovate|frozen_string_literal|typed|encoding|SPDX-[\w-]++):
  | (?:noqa|nosec|nolint|NOLINT\w*|NOSONAR|noinspection|eslint|jshint|jslint|prettier-ignore
      |biome-ignore|deno-lint|istanbul|[cv]8[ ]ignore|shellcheck|yamllint|clang-format|ReSharper
      |IWYU|LCOV_\w+|webpack\w+|\#?(?:end)?region)\b
  | globals?[ ]\w++(?:[,:]|[ \t]*$) | -\*- | \+build | <reference[ ] | [!%]%?[\w/] | \$\w++:
  | \#[ ]?source\w+URL
  | (?:Authors?|Contributors?|Maintainers?): | (?:Written|Contributed|Created)[ ]by[ ]
)"""

_BRACKETED = r"(?:\((?:[^()]|\([^()]*+\)){0,200}+\)|\[[^\[\]]{0,200}+\]|<[^<>\n]{0,80}+>)"
_SYMBOL = r"[_=\\|<>{}\[\]$%@#~^*+&]"
_OPERATOR = r"(?:[=!<>:+|&*-]?=|===|!==|[+*|&<>%]|[-=]>|&&|\|\||<<|>>)"
_START = r"(?<![^\s(“‘\"'—])"
_REST = rf"(?:{_BRACKETED}|[^\s()]*[^\s().,;:!?\"”—])*+"
WITHIN_A_SENTENCE = (
    # Short quotations are nearly always literals.
    r""""(?<!\w")[^"]{0,40}+"\w*""",
    r"'(?<!\w')(?:[^']|(?<=\w)'(?=\w)){0,40}+'(?!\w)",
    r"\{[^{}]{0,200}+\}",
    r"\[(?<!\S\[)[^\[\]]{0,200}+\](?:\([^\s()]*+\))?",
    r"<\w[^<>]{0,200}+>",
    # An expression, a tuple of names, or a long list of them.
    rf"{_START}[^\s(]{{1,80}}+(?:[ ]++{_OPERATOR}[ ]++[^\s(]{_REST})++",
    r"\((?<!\w\()\w++(?:,\s++(?!etc|too|if|and|or)\w++)++\)",
    rf"{_START}(?:\w++,\s++){{4,}}+(?:(?:and|or)\s++)?\w++",
    r"(?<![\w-])\w++[ ]\*++(?![\w*/])",
    # A lone letter is a variable, unless it is a word or the last thing typed.
    r"(?<![^\s(])(?<!\w\()[b-zB-HJ-Z](?=[ ,;:)]|\.(?!\w)|\n\s*+\S)(?!\s*+\Z)",
    # A call, or a word with a symbol, a hump, a digit or a dot in it, or in capitals.
    rf"{_START}(?![ei]\.[ge]\.|\d++(?:st|nd|rd|th|s)?(?![\w-])|[a-z]++\(s\))"
    rf"(?=(?:(?!</|<br|<p>)[^\s(]){{0,80}}?(?!</|<br|<p>)"
    rf"(?:{_SYMBOL}|[a-z][A-Z]|[A-Z]{{2}}|[^\W\d]\d|\d[^\W\d]|\w\(|[a-z]-\d|[.:][a-z_]))"
    rf"[^\s(\"']{_REST}",
)

_STRING = regex(r""""[^"]*+"|(?<!\w)'[^']*+'""")
_TRAILING_COMMENT = regex(r"(?<=\S)\s++(?:#|//) .*")
_KEYWORD = r"""(?x:and|or|not|in|is|if|else|for|as|const|let|var|new|static|final|int|unsigned|void
    |public|private|protected|readonly|struct|char|long|async|await|return|export|pub|mut)\b"""
_WORDS = regex(
    rf"(?<![^\s(])(?:(?:{_KEYWORD} ){{0,4}}+[A-Za-z][a-z']*+[,.:]? ++){{2}}"
    rf"(?:{_KEYWORD} ){{0,4}}+[a-z]++(?![\w(\[]|\.\w| ?=)"
)
_PATH = r"[\w$@][\w$.:>*\[\]\"'-]*+"
_CODE_LINES = (
    # By how it ends, or how it starts.
    r".*[{(\[\\]$",
    rf"(?=.*?(?:[=(_.\[*<:]|\b(?!(?:and|or|in|is)\b){_KEYWORD})).*;$",
    r"[)\]}]|[>%] |\.\.\. |# ?(?:include|define|if|endif)",
    # An assignment, or a call.
    rf"(?:\w++ ){{0,3}}[*&(]?{_PATH}(?:, ?{_PATH})*+(?:: \S++)? *+[-+*/|&:]?=",
    rf"(?:\w++ )?\.?{_PATH}!?\(.*(?:[,)]:?$|\) ->)",
    # A statement. Its keyword could start a sentence too, so there must be another sign.
    r"(?:def|class|fn|func|function|elif|elsif|except|if|for|while|with|assert|raise|return|del)"
    r" .*(?:[=<>\[_]|\w[.(]\w)",
    r"(?:(?:def|class|elif|except|if|while|for \w+ in) .*|try|else|finally|except):$",
    r"(?:(?:var|const|let mut|del|local) \w++(?: \S++)?|(?:raise|throw) [A-Z]\w++)$",
    r"(?:(?:return|yield) \w++(?:, \w++)++|pass|break|continue|return|end|fi|done|esac);?$",
    r"""(?:import|from \S++ import|using|require|package) [\w.:*"']++(?:;?$|,| as )""",
    # A command with an option, or a setting.
    r"[a-z][\w./-]*+(?: \S++)?? --?[a-z]",
    r'(?:- )?[a-z"][\w"./-]*+:(?: ++\S++)?$(?<!\.)',
)
_CODE = regex(rf"[ \t]*+(?:{'|'.join(_CODE_LINES)})")
_COMMAND = regex(
    r"[ \t]*+(?:\$ |(?:echo|printf?|export|cd|rm|mkdir) [-\"$/]"
    r"|(?:sudo|npm|npx|pip|apt|cargo|git|docker|curl) (?:\S+ )?(?:--?[a-z]|install\b|run\b))"
)
_LEGAL = regex(
    r"""(?i:copyright\s++(?:\(c\)|©|\d|notice|holder|owner)|all\s+rights\s+reserved
      | (?:licen[sc]ed|released|distributed)\s+under|permission\s+(?:is\s+hereby|to\s+use)
      | (?:public|apache|mit|bsd|isc|the)\s+licen[sc]e|warrant(?:y|ies)
      | redistributions?\s+(?:of|in|and) | contributor\s+licen[sc]e
      | this\s+file\s+is\s+part\s+of | is\s+free\s+software|endorse\s+or\s+promote
      | licen[sc]e\s+(?:file|agreement)|@licen[sc]e)
      | Copyright\s+[A-Z] | \([cC]\)\s+\d{4} | \bLICEN[SC]E\b""",
    re.VERBOSE,
)


def has_words(line: str) -> bool:
    """Whether several plain words stand in a row, outside any string."""
    return bool(_WORDS.search(_bare(line)))


def is_code(line: str) -> bool:
    return bool(_COMMAND.match(line) or (_CODE.match(_bare(line)) and not has_words(line)))


def _bare(line: str) -> str:
    """The start of a line, without the text of its strings or a comment after it."""
    return _TRAILING_COMMENT.sub("", _STRING.sub('""', line[:400])).rstrip()


def is_legal(paragraph: str) -> bool:
    return bool(_LEGAL.search(paragraph))
