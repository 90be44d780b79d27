"""The clients' declarations agree with the server. These need no editor."""

import dataclasses
import json
import re

from ngram_lsp.config.settings import Settings, editor_layer
from tests.editors.vscode import EXTENSION

MANIFEST = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
SETTINGS = {
    key.removeprefix("ngram-lsp."): schema
    for key, schema in MANIFEST["contributes"]["configuration"]["properties"].items()
}


def test_vscode_describes_every_setting_with_the_servers_default():
    names = {re.sub("([A-Z])", r"_\1", key).lower() for key in SETTINGS}
    assert names == {field.name for field in dataclasses.fields(Settings)} | {"executable"}
    assert all(schema["markdownDescription"] for schema in SETTINGS.values())
    problems = []
    defaults = {key: schema["default"] for key, schema in SETTINGS.items()}
    assert Settings(**editor_layer(defaults, problems.append)) == Settings()
    assert problems == []


def test_vscode_offers_only_choices_that_the_server_takes():
    problems = []
    for key, schema in SETTINGS.items():
        for choice in schema.get("enum", []):
            editor_layer({key: choice}, problems.append)
    editor_layer({"disable": SETTINGS["disable"]["items"]["enum"]}, problems.append)
    assert problems == []


def test_every_vscode_language_gets_the_editing_defaults():
    languages = [event.removeprefix("onLanguage:") for event in MANIFEST["activationEvents"]]
    key = "".join(f"[{language}]" for language in languages)
    defaults = MANIFEST["contributes"]["configurationDefaults"][key]
    assert defaults["editor.acceptSuggestionOnEnter"] == "off"
