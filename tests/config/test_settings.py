import os
import re
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_lsp.config.settings import Settings, combine, editor_layer, file_layer

NAMES = [field.name for field in fields(Settings)]


def test_project_is_over_editor_is_over_user(workspace, project, config):
    (config / "settings.toml").write_text('dialect = "us"\nsensitivity = "low"\ncompletion = false')
    workspace.configure({"dialect": "uk", "sensitivity": "high", "ghostText": False})
    (project / ".ngram-lsp.toml").write_text('dialect = "oxford"')
    assert workspace.settings(project / "docs/a.md") == Settings(
        dialect="oxford", sensitivity="high", completion=False, ghost_text=False
    )
    assert workspace.settings(None).dialect == "uk"


def test_only_the_nearest_project_file_counts(workspace, project):
    (project / ".ngram-lsp.toml").write_text('dialect = "uk"')
    (project / "docs/.ngram-lsp.toml").write_text('sensitivity = "low"')
    assert workspace.settings(project / "docs/a.md") == Settings(sensitivity="low")
    assert workspace.settings(project / "docs/../a.md") == Settings(dialect="uk")


def test_the_editor_can_switch_off_what_a_project_switches_on(workspace, project):
    (project / ".ngram-lsp.toml").write_text("enabled = true")
    workspace.configure({"enabled": False})
    assert not workspace.settings(project / "a.md").enabled


def test_excludes_and_macros_add_up(workspace, project, config):
    (config / "settings.toml").write_text('exclude = ["*.txt"]\nprose-macros = {note = [1]}')
    (project / ".ngram-lsp.toml").write_text('exclude = ["/docs/"]\nprose-macros = {aside = [2]}')
    names = "a.txt", "docs", "docs/a.md", "more/docs/a.md", "a.md"
    assert [workspace.is_excluded(project / name) for name in names] == [1, 1, 1, 0, 0]
    assert workspace.settings(project / "a.tex").prose_macros == {"note": (1,), "aside": (2,)}


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('sensitivty = "low"', 'unknown setting "sensitivty". Did you mean "sensitivity"?'),
        ("[checks]\nall = 1", 'unknown setting "checks". The settings are enabled,'),
        ('sensitivity = "max"', '"sensitivity" must be "low", "normal" or "high", not \'max\''),
        ('disable = ["typos"]', '"disable" must be a list of "misspelling",'),
        ('enabled = "no"', '"enabled" must be true or false'),
        ("highlight-below = nan", '"highlight-below" must be a probability'),
        ('exclude = "drafts"', '"exclude" must be a list'),
        ('exclude = ["[z-a]"]', '"exclude" must be a list of .gitignore patterns'),
        ("prose-macros = {note = [0]}", '"prose-macros" must be a table'),
        ('model = "a\\u0000"', '"model" must be a file\'s path'),
    ],
)
def test_a_wrong_setting_is_named_once_and_the_rest_apply(workspace, project, problems, line, said):
    file = project / ".ngram-lsp.toml"
    file.write_text(f'dialect = "uk"\n{line}\n')
    assert workspace.settings(project / "a.md") == Settings(dialect="uk")
    workspace.add_word("Zorvane")
    workspace.settings(project / "a.md")
    (problem,) = problems
    assert problem.startswith(f"{file}: {said}")


@pytest.mark.parametrize("text", ["dialect = uk", "a = " + "[" * 5000], ids=["bare", "deep"])
def test_broken_toml_is_named(workspace, project, problems, text):
    (project / ".ngram-lsp.toml").write_text(text)
    assert workspace.settings(project / "a.md") == Settings()
    assert ".ngram-lsp.toml is not valid TOML" in problems[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_saved_on_windows(workspace, project, encoding):
    (project / ".ngram-lsp.toml").write_bytes('exclude = ["café.md"]\r\n'.encode(encoding))
    assert workspace.is_excluded(project / "café.md")


def test_what_editors_send_for_unset_is_no_mistake(workspace, problems):
    workspace.configure({"model": "", "dialect": None, "proseMacros": [], "executable": "x"})
    assert workspace.settings() == Settings()
    assert not problems


@pytest.mark.parametrize("key", ["model", "shared-model"])
@pytest.mark.parametrize("path", ["../other.ngram", "~/other.ngram", os.devnull, "link"])
def test_a_project_cannot_name_a_model_outside_itself(workspace, project, problems, key, path):
    (project / "link").symlink_to(project.parent / "other.ngram")
    (project / ".ngram-lsp.toml").write_text(f"{key} = '{path}'")
    assert workspace.settings(project / "a.md") == Settings()
    assert "leads outside the project" in problems[0]


def test_paths_start_from_their_settings_file(workspace, project, config):
    (config / "settings.toml").write_text('model = "../mine.ngram"')
    (project / ".ngram-lsp.toml").write_text('shared-model = "docs/ours.ngram"')
    settings = workspace.settings(project / "docs/a.md")
    assert settings.model == config / "../mine.ngram"
    assert settings.shared_model == project / "docs/ours.ngram"


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@given(st.sampled_from(NAMES), _JSON)
def test_any_value_is_either_taken_or_named(name, value):
    problems = []
    layer = editor_layer({name: value}, problems.append)
    combine({}, layer, {}, {})
    assert len(layer) + len(problems) == (value not in (None, ""))


def test_the_manual_gives_every_setting_and_its_default():
    manual = Path(__file__).parents[2] / "docs/settings.md"
    text = manual.read_text("utf-8")
    rows = dict(re.findall(r"^\| `([a-z-]+)` \| (`.*?`|none) \|", text, re.MULTILINE))
    assert [key.replace("-", "_") for key in rows] == NAMES
    defaults = "".join(f"{key} = {value[1:-1]}\n" for key, value in rows.items() if value != "none")
    assert combine(file_layer(defaults, manual, pytest.fail), {}, {}, {}) == Settings()
    (example,) = re.findall(r"```toml\n(.*?)```", text, re.DOTALL)
    assert len(file_layer(example, manual, pytest.fail)) == len(tomllib.loads(example))
