"""The clients' declarations agree with the server. These need no editor."""

import dataclasses
import json
import re
from typing import get_args

from ngram_lsp.config.settings import ONLY_THE_USERS, Settings, combine, editor_layer
from ngram_lsp.preferences import Code, Dialect, Sensitivity
from ngram_lsp.text.formats import CODE_LANGUAGE_IDS, LANGUAGE_IDS
from tests.editors.neovim import PLUGIN
from tests.editors.vscode import EXTENSION

MANIFEST = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
SETTINGS = {
    key.removeprefix("ngram-lsp."): schema
    for key, schema in MANIFEST["contributes"]["configuration"]["properties"].items()
}


def test_vscode_describes_every_setting_with_the_servers_default():
    names = {re.sub("([A-Z])", r"_\1", key).lower() for key in SETTINGS}
    assert names | ONLY_THE_USERS == {field.name for field in dataclasses.fields(Settings)} | {
        "executable",
        "attach_to_code",
    }
    assert all(schema["markdownDescription"] for schema in SETTINGS.values())
    problems = []
    defaults = {key: schema["default"] for key, schema in SETTINGS.items()}
    del defaults["attachToCode"]
    assert combine({}, editor_layer(defaults, problems.append), {}, {}) == Settings()
    assert problems == []


def test_vscode_offers_exactly_the_choices_that_the_server_takes():
    assert set(SETTINGS["dialect"]["enum"]) == set(get_args(Dialect))
    assert set(SETTINGS["sensitivity"]["enum"]) == set(get_args(Sensitivity))
    assert set(SETTINGS["disable"]["items"]["enum"]) == set(get_args(Code))


def test_vscode_changes_the_editing_defaults_of_prose_languages_and_no_others():
    languages = [event.removeprefix("onLanguage:") for event in MANIFEST["activationEvents"]]
    assert set(languages) <= set(LANGUAGE_IDS)
    key = "".join(f"[{language}]" for language in languages if language not in CODE_LANGUAGE_IDS)
    defaults = MANIFEST["contributes"]["configurationDefaults"][key]
    assert defaults["editor.acceptSuggestionOnEnter"] == "off"


def test_the_server_knows_each_of_neovims_filetypes_for_what_it_is():
    source = (PLUGIN / "lua" / "ngram-lsp" / "filetypes.lua").read_text(encoding="utf-8")
    prose, code = (set(names.split()) for names in re.findall(r"\[\[(.*?)]]", source, re.DOTALL))
    assert prose <= set(LANGUAGE_IDS) - set(CODE_LANGUAGE_IDS)
    assert code <= set(CODE_LANGUAGE_IDS)
