"""The programming languages whose comments are read."""

import sys

from pygments.lexers.data import YamlLexerContext

from ngram_lsp.text.formats.code import Code
from ngram_lsp.text.formats.lexing import Syntax
from ngram_lsp.text.formats.patterns import regex
from ngram_lsp.text.formats.reader import BLANK_LINE

_HERE_DOCUMENT = r"""(?<![<"'])<<{}["'\\]?([^\W\d]\w*+)["']?"""


class Python(Code):
    syntax = Syntax("python", closers=";\"\"\"'''")

    @classmethod
    def is_jargon(cls, word: str) -> bool:
        return word in sys.stdlib_module_names or super().is_jargon(word)


class JavaScript(Code):
    syntax = Syntax("javascript")


class Jsx(Code):
    syntax = Syntax("jsx")


class TypeScript(Code):
    syntax = Syntax("typescript")


class Tsx(Code):
    syntax = Syntax("tsx")


class Rust(Code):
    syntax = Syntax("rust", closers=';"####')


class Go(Code):
    syntax = Syntax("go", closers="*/`")


class C(Code):
    syntax = Syntax("c")


class Cpp(Code):
    syntax = Syntax("cpp", named_string=r'(?<!")(?:u8|[uUL])?R"(\w*)\(', named_end=r'\){}"')


class Java(Code):
    syntax = Syntax("java")


class CSharp(Code):
    syntax = Syntax("csharp", closers='*/ """')


class Ruby(Code):
    syntax = Syntax("ruby", ";\n=end", _HERE_DOCUMENT.format(r"""(?:[-~]|(?=["'A-Z]))"""))


class Lua(Code):
    syntax = Syntax("lua", closers="]] ]=] ]==] ]===]")


class Shell(Code):
    # Within double parentheses, "<<" is a shift.
    syntax = Syntax("bash", "'", _HERE_DOCUMENT.format(r"(?!.*\)\))-? ?"))


class Yaml(Code):
    boundary = regex(rf"{BLANK_LINE}|\n(?=[ ]*+(?:- [\w-]++: |[\w-]++:\n))")
    syntax = Syntax("yaml", closers="", context=YamlLexerContext)


class Toml(Code):
    syntax = Syntax("toml", closers=";")
