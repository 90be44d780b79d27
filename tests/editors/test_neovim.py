import contextlib

import pytest

from ngram_lsp.personal import store
from tests.editors.neovim import PLUGIN, Neovim
from tests.editors.support import (
    BEFORE_NAME,
    DIARY,
    FIXED,
    NAME,
    REFRAIN,
    ROOT,
    SAMPLES,
    TYPO,
    documented,
    install_server,
    path_with_server,
    until,
    write,
)

pytestmark = pytest.mark.editors


@pytest.fixture(params=["0.11", "0.12"])
def start(request, tmp_path, monkeypatch):
    """Start Neovim; given a text, on a Markdown file of it, in Insert mode at the end."""
    monkeypatch.setenv("PATH", path_with_server())
    monkeypatch.chdir(tmp_path)
    with contextlib.ExitStack() as stack:

        def start(text=None, init="", plugin=True):
            nvim = stack.enter_context(contextlib.closing(Neovim(request.param, init, plugin)))
            stack.callback(lambda: assert_no_lua_error(nvim))
            if text is not None:
                nvim.open(write(tmp_path / "my notes.md", text + "\n"))
                nvim.type("GA")
            return nvim

        yield start


def assert_no_lua_error(nvim):
    assert "stack traceback" not in nvim.messages()


NO_GHOST = "vim.lsp.config('ngram-lsp', { settings = { ['ngram-lsp'] = { ghostText = false } } })"


def test_the_menu_is_in_our_order_and_tab_accepts(start, best_words):
    nvim = start("", NO_GHOST)
    for keys, text in [
        ("I", "I"),
        ("n the long ", "In the long "),
        ("r", "In the long r"),
        ("<BS>", "In the long "),
        ("run we don'", "In the long run we don'"),
    ]:
        nvim.type(keys)
        until(nvim.menu, best_words(text))
        assert nvim.lines() == [text]
    nvim.type("<Tab>")
    until(nvim.lines, ["In the long run we don't"])
    assert nvim.menu() == []

    nvim.type(" ")
    words = best_words("In the long run we don't ")
    until(nvim.menu, words)
    nvim.type("<C-n><Down><Tab>")
    until(nvim.lines, [f"In the long run we don't {words[1]}"])
    nvim.type("<CR><Tab>")
    assert nvim.lines()[1].isspace()


def test_enter_is_always_a_new_line_and_nothing_is_inserted_unasked(start):
    nvim = start("")
    for text, keys in [
        ("Thanks for the ", "<CR>"),
        ("we do", "<CR>"),
        ("it is ", "<C-n><C-p><CR>"),
    ]:
        nvim.type_slowly(text)
        until(nvim.menu)
        nvim.type(keys)
    nvim.type_slowly("so th, an. wh ")
    until(nvim.lines, ["Thanks for the ", "we do", "it is ", "so th, an. wh "])


def test_vim_habits_survive_the_menu(start):
    nvim = start("")
    nvim.command("setlocal textwidth=20 | iabbrev asap at once")
    nvim.type_slowly("Send the long letter to her asap now")
    nvim.type("<Esc>")
    typed = ["Send the long letter", "to her at once now"]
    until(nvim.lines, typed)
    nvim.type("u")
    assert nvim.lines() == [""]
    nvim.type(".")
    assert nvim.lines() == typed


def test_the_writers_own_tab_mapping_comes_first(start):
    nvim = start("Thank you very", NO_GHOST)
    nvim.command("inoremap <expr> <Tab> get(g:, 'busy') ? '!' : '<Tab>'")
    nvim.type(" ")
    until(nvim.menu)
    nvim.type("<Tab>")
    until(nvim.lines, ["Thank you very much"])
    nvim.command("let g:busy = 1")
    nvim.type(" ")
    until(nvim.menu)
    nvim.type("<Tab>")
    until(nvim.lines, ["Thank you very much !"])


def test_the_menu_can_wait_to_be_asked(start, best_words):
    nvim = start("Thank you very", "vim.g.ngram_lsp_menu = false")
    nvim.type_slowly(" ")
    assert nvim.menu() == []
    nvim.type("<C-x><C-o>")
    until(nvim.menu, best_words("Thank you very "))
    nvim.type("<C-y>")
    until(nvim.lines, ["Thank you very much"])
    nvim.type("<Left><Left><C-x><C-o>")
    nvim.type("<Tab><End>!")
    until(nvim.lines, ["Thank you very much!"])


@pytest.mark.parametrize("opening", ["- Buy milk", "1. Buy milk", "Thank you very much."])
def test_tab_indents_an_empty_line(start, opening):
    nvim = start("")
    nvim.command("setlocal noexpandtab softtabstop=0 formatoptions=")
    nvim.type_slowly([opening, "<CR>", "<Tab>", "<Tab>", "-", " ", "<Tab>", "eggs"])
    assert nvim.lines() == [opening, "\t\t- \teggs"]


@pytest.mark.parametrize("tabs", [["<Tab>"] * 3, ["<Tab>" * 3]], ids=["slowly", "in a burst"])
def test_tab_after_tab_takes_the_next_word(start, tabs):
    nvim = start("")
    nvim.type("We met on the ")
    until(nvim.menu)
    nvim.type_slowly(tabs)
    [line] = until(nvim.lines, lambda lines: len(lines[0].split()) >= 7)
    assert line == " ".join(line.split())
    until(nvim.ghost, lambda text: text.startswith(" "))
    nvim.type_slowly(["<C-e>", "<Tab>"])
    assert nvim.lines()[0].removeprefix(line).isspace()


def test_the_arrow_keys_move_the_cursor_until_the_writer_enters_the_menu(start):
    nvim = start("The first line is long.\n\nThe third line is long.")
    for key, row in [("<Up>", 1), ("<Down>", 3)]:
        nvim.type("<Esc>2GccI went to the ")
        until(nvim.menu)
        nvim.type(key)
        until(nvim.menu, [])
        assert (nvim.cursor(), nvim.lines()[1]) == ((row, 14), "I went to the ")

    nvim.type("<Esc>2GccI went to the ")
    words = until(nvim.menu)
    nvim.type("<C-n><Down><Down><Up><C-y>")
    until(lambda: nvim.lines()[1], f"I went to the {words[1]}")


def test_ctrl_y_accepts_and_mends_the_capitals(start):
    nvim = start("", "vim.g.ngram_lsp_tab = false")
    nvim.type("We flew to lond")
    until(nvim.menu, lambda words: words[:1] == ["London"])
    nvim.type("<C-y>")
    until(nvim.lines, ["We flew to London"])


# Neither plugin can be installed here. This does what both do: it lists what every server offers,
# and its Enter accepts from that list or from Neovim's own menu.
COMPLETION_PLUGIN = """
local listed = {}
package.loaded.cmp = { visible = function() return #listed > 0 end }
package.loaded['blink.cmp'] = { is_menu_visible = package.loaded.cmp.visible }
vim.api.nvim_create_autocmd('TextChangedI', { callback = function()
  listed = {}
  if vim.endswith(vim.api.nvim_get_current_line(), 'snip') then
    vim.defer_fn(function() listed = { 'snippet' } end, 200)
  end
  for _, client in ipairs(vim.lsp.get_clients({ bufnr = 0 })) do
    if client.server_capabilities.completionProvider then
      local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
      client:request('textDocument/completion', params, function(_, reply) listed = reply.items end)
    end
  end
end })
vim.keymap.set('i', '<CR>', function()
  local keys = (#listed > 0 or vim.fn.pumvisible() == 1) and '[accepted]' or vim.keycode('<CR>')
  vim.api.nvim_feedkeys(keys, 'in', false)
end)
vim.keymap.set('i', '<Tab>', function() vim.api.nvim_feedkeys('\\t', 'in', false) end)
"""


def test_beside_a_completion_plugin_enter_ends_the_line_and_tab_accepts(start):
    nvim = start("", NO_GHOST)
    nvim.lua(COMPLETION_PLUGIN)
    for keys in ["Thank you very much", "<CR>Thank you very "]:
        nvim.type_slowly([keys])
        until(nvim.menu)
    nvim.type("<Tab>")
    until(nvim.lines, ["Thank you very much"] * 2)

    nvim.type(" snip")
    until(lambda: nvim.lua("return require('cmp').visible()"))
    nvim.settle()
    until(nvim.menu, [])


def test_a_completion_plugin_can_list_our_words_instead(start):
    nvim = start("Thank you very", "vim.g.ngram_lsp_source = true")
    nvim.lua(COMPLETION_PLUGIN)
    nvim.type(" m")
    until(lambda: nvim.lua("return require('cmp').visible()"))
    assert nvim.menu() == []


def test_outside_a_comment_nothing_is_offered_and_no_key_is_taken(start, tmp_path):
    def options():
        return nvim.lua("return { vim.o.omnifunc, vim.o.completeopt, vim.fn.maparg('K', 'n') }")

    nvim = start()
    nvim.command("new | setf c")
    untouched = options()
    nvim.open(write(tmp_path / "a.c", "int thanks;\n"))
    assert options() == untouched
    nvim.type("o")
    for keys in ["int ", "the", " = ", "tha"]:
        nvim.type_slowly([keys])
        assert (nvim.menu(), nvim.ghost()) == ([], "")
    nvim.type_slowly(["<C-n>", ";", "<Tab>", "// Thank you very "])
    until(nvim.menu)
    nvim.type("<Tab>")
    until(
        lambda: nvim.lines()[1],
        lambda line: line.startswith("int the = thanks;\t// Thank you very much"),
    )


def test_one_setting_keeps_us_out_of_code(start, tmp_path):
    nvim = start(init="vim.g.ngram_lsp_attach_to_code = false")
    nvim.command(f"edit {write(tmp_path / 'a.py', SAMPLES['a.py'])} | split")
    nvim.open(write(tmp_path / "a.md", TYPO))
    until(nvim.underlined)
    nvim.command("close")
    assert nvim.servers() == []


def test_a_word_is_replaced_by_another_that_fits(start):
    nvim = start("It depends off the weather.")
    titles = nvim.act("off", '"on"', ":NgramLsp alternatives<CR>")
    assert all(title.startswith('Replace "off" with') and "%" in title for title in titles)
    until(nvim.lines, ["It depends on the weather."])


def test_ghost_text_is_accepted_only_while_it_is_fresh(start):
    nvim = start(REFRAIN + "🙂 Our mill by the")
    nvim.type(" r")
    ghost = until(nvim.ghost, lambda text: text.startswith("iver grinds"))
    nvim.type("<Tab>")
    until(lambda: nvim.lines()[-1], "🙂 Our mill by the r" + ghost)
    nvim.settle()
    assert nvim.menu() == []

    nvim.type("<CR><CR>Our mill by the ")
    until(nvim.ghost, lambda text: text.startswith("river"))
    nvim.type("qz<Tab>")  # one burst: Tab lands while the old suggestion is still drawn
    until(lambda: nvim.lines()[-1].rstrip(), "Our mill by the qz")

    nvim.type("<CR><CR>Our mill by the ")
    until(nvim.ghost)
    nvim.type("<C-v><Tab>")
    until(lambda: nvim.lines()[-1], "Our mill by the \t")

    for dismiss in ("<C-e>", "<C-c>"):
        nvim.type("<CR><CR>Our mill by the ")
        until(nvim.ghost)
        until(nvim.menu)
        nvim.type(dismiss)
        nvim.settle()
        assert (nvim.ghost(), nvim.menu()) == ("", [])


def test_a_typo_is_underlined_while_typing_and_its_fix_applies(start):
    nvim = start("")
    nvim.type(f"🙂 {TYPO}")
    until(nvim.underlined, ["recieve"])
    nvim.act("recieve", "receive")
    until(nvim.lines, [f"🙂 {FIXED}"])
    until(nvim.underlined, [])


def test_a_house_term_is_underlined_and_replaced(start, tmp_path):
    write(tmp_path / ".ngram-lsp.toml", '[terms]\nwhitelist = "allowlist"')
    nvim = start("Whitelist it.")
    until(nvim.underlined, ["Whitelist"])
    nvim.act("hitelist", "Allowlist")
    until(nvim.lines, ["Allowlist it."])


def test_every_file_type_is_read_in_its_own_format_by_one_server(start, tmp_path):
    nvim = start()
    for name, text in SAMPLES.items():
        nvim.open(write(tmp_path / name, text))
        assert (name, until(nvim.underlined)) == (name, ["recieve"])
        assert nvim.servers() == [1]


def test_unsaved_buffers_are_checked_apart_and_save_as_usual(start, tmp_path):
    nvim = start()
    nvim.type(":setf text<CR>iThey keep it seperate from us.<Esc>")
    until(nvim.underlined, ["seperate"])
    nvim.type(f":new | setf markdown<CR>i{TYPO}<Esc>")
    until(nvim.underlined, ["recieve"])
    nvim.act("recieve", "receive")
    until(nvim.lines, [FIXED])

    nvim.type(":write<CR>")
    assert "E32" in nvim.messages()
    assert nvim.nvim.eval("&modified")
    taken = write(tmp_path / "taken.md", "Mine.")
    nvim.type(":write taken.md<CR>")
    assert taken.read_text() == "Mine."
    nvim.type(":write letter.md<CR>")
    assert not nvim.nvim.eval("&modified")
    nvim.type(f"o{TYPO}<Esc>:write<CR>")
    assert (tmp_path / "letter.md").read_text() == f"{FIXED}\n{TYPO}\n"
    until(nvim.underlined, ["recieve"])

    nvim.type("<C-w>p")
    titles = nvim.act("seperate", "Ignore")
    assert not [title for title in titles if "project" in title]
    until(nvim.underlined, [])


def test_version_control_views_are_left_alone(start, tmp_path):
    nvim = start()
    nvim.command("edit fugitive:///.git//0/a.md | setf markdown")
    view = nvim.nvim.current.buffer.number
    nvim.command("split")
    nvim.open(write(tmp_path / "a.md", TYPO))
    until(nvim.underlined)
    assert nvim.lua("return #vim.lsp.get_clients({ bufnr = ... })", view) == 0


def first_word_after_the_phrase(nvim):
    nvim.type(f"<Esc>ccx<BS>{BEFORE_NAME}")
    word = until(nvim.menu)[0]
    nvim.type("<Esc>")
    return word


def run_to_the_end(nvim, command):
    nvim.command("messages clear")
    nvim.type(f"<Esc>:NgramLsp {command}<CR>")
    until(nvim.messages)


def test_retraining_on_a_folder_the_workspace_or_a_file_and_forgetting(start, tmp_path):
    diary = write(tmp_path / "my diary" / "may.md", DIARY)
    nvim = start("")
    nvim.command("autocmd LspProgress * let g:saw_progress = 1")
    nvim.lua("vim.fn.confirm = function() return 1 end")
    for command, is_learned in [
        ("retrain-workspace", True),
        (r"forget my\ diary", False),
        (r"retrain my\ diary", True),
        ("forget", False),
    ]:
        run_to_the_end(nvim, command)
        assert (first_word_after_the_phrase(nvim) == NAME) == is_learned, nvim.messages()
    assert nvim.nvim.vars["saw_progress"]

    run_to_the_end(nvim, "retrain")
    assert "save this buffer first" in nvim.messages()
    nvim.open(diary)
    run_to_the_end(nvim, "retrain")
    nvim.type("<C-^>")
    assert first_word_after_the_phrase(nvim) == NAME
    run_to_the_end(nvim, f"block {NAME}")
    assert first_word_after_the_phrase(nvim) != NAME


def test_retraining_can_be_cancelled(start, tmp_path):
    write(tmp_path / "diary.md", DIARY)
    nvim = start("")
    nvim.command("autocmd LspProgress * let g:progress = expand('<amatch>:t')")
    with store.changing(print):  # holds the lock, so that training has to wait
        nvim.type("<Esc>:NgramLsp retrain diary.md<CR>")
        until(lambda: nvim.nvim.vars.get("progress"), "report")
        nvim.type(":NgramLsp cancel<CR>")
        until(lambda: nvim.nvim.vars["progress"], "end")
    assert first_word_after_the_phrase(nvim) != NAME


def test_toggle_outlasts_a_restart(start):
    nvim = start(TYPO)
    until(nvim.underlined)
    nvim.type("<Esc>:NgramLsp toggle<CR>")
    until(nvim.underlined, [])
    nvim.type(":NgramLsp restart<CR>")
    until(nvim.servers, [2])
    nvim.type("A")
    nvim.type_slowly(" We ")
    assert (nvim.menu(), nvim.underlined()) == ([], [])
    nvim.type("<Esc>:NgramLsp toggle<CR>Awill ")
    until(nvim.underlined, ["recieve"])
    until(nvim.menu)


def test_a_message_waits_until_the_writer_leaves_insert_mode(start):
    nvim = start("")
    nvim.type("<Cmd>NgramLsp block Zorvane<CR>")
    nvim.settle()
    assert "Zorvane" not in nvim.messages()
    nvim.type("<Esc>")
    until(nvim.messages, lambda messages: "Zorvane" in messages)


def health(nvim):
    nvim.command("checkhealth ngram-lsp")
    return until(lambda: "\n".join(nvim.lines()), lambda report: "Server" in report)


def test_a_missing_server_gets_one_message(start, tmp_path):
    nvim = start(init="vim.lsp.config('ngram-lsp', { cmd = { 'not-installed', 'serve' } })")
    nvim.command("edit a.md | edit b.txt")
    until(lambda: nvim.messages().count("pipx install"), 1)
    assert "ERROR" in health(nvim)

    program = install_server(tmp_path / "Program Files")
    nvim.lua("vim.lsp.config('ngram-lsp', { cmd = { ..., 'serve' } })", program)
    nvim.command("tabclose | NgramLsp restart")
    until(nvim.servers)
    assert nvim.messages().count("pipx install") == 1


def test_a_missing_model_gets_one_message(start):
    settings = "{ ['ngram-lsp'] = { model = '/no/such.ngram' } }"
    nvim = start("", f"vim.lsp.config('ngram-lsp', {{ settings = {settings} }})")
    nvim.type_slowly("We ")
    nvim.type("<Esc>")
    nvim.settle()
    until(lambda: nvim.messages().count("such.ngram"), 1)


def test_health_and_help(start):
    nvim = start("")
    nvim.type("<Esc>")
    report = health(nvim)
    assert "Running for 1 buffer" in report
    assert "ERROR" not in report
    nvim.command("help :NgramLsp")
    assert nvim.nvim.current.buffer.name == str(PLUGIN / "doc" / "ngram-lsp.txt")
    for name in nvim.nvim.funcs.getcompletion("NgramLsp ", "cmdline"):
        assert f"\n:NgramLsp {name} " in "\n".join(nvim.lines())


def test_the_documented_lazy_config_loads_the_plugin_from_its_subfolder(start, tmp_path):
    nvim = start(plugin=False)
    nvim.lua(f"({documented('lazy.nvim')[-1]}).config({{ dir = ... }})", str(ROOT))
    nvim.open(write(tmp_path / "a.md", TYPO))
    until(nvim.underlined, ["recieve"])
