"""Drives a real Neovim with keystrokes."""

import contextlib

from tests.editors.support import ROOT, program, until

PLUGIN = ROOT / "editor-clients" / "neovim"


class Neovim:
    def __init__(self, version, init, plugin=True):
        import pynvim

        argv = [program(f"nvim-{version}", "nvim"), "--clean", "--embed", "--headless", "-n"]
        if plugin:
            argv += ["--cmd", f"lua vim.opt.runtimepath:prepend([[{PLUGIN}]])"]
        self.nvim = pynvim.attach("child", argv=[*argv, "--cmd", f"lua do {init} end"])
        self.command = self.nvim.command
        self.lua = self.nvim.exec_lua

    def close(self):
        self.nvim.input("<C-\\><C-n>")
        with contextlib.suppress(EOFError):
            self.nvim.quit()
        self.nvim.close()

    def open(self, path):
        self.nvim.api.cmd({"cmd": "edit", "args": [str(path)], "magic": {"file": False}}, {})
        until(self.servers)

    def type(self, keys):
        """Press keys in one burst, and wait until Neovim has taken them all."""
        self.nvim.input(keys)
        self.nvim.eval("0")

    def type_slowly(self, text):
        """Let the server answer, and the menu open, after every letter."""
        for letter in text:
            self.type(letter)
            self.settle()

    def settle(self):
        pending = "return next(vim.lsp.get_clients({ name = 'ngram-lsp' })[1].requests) ~= nil"
        until(lambda: self.lua(pending), False)

    def servers(self):
        return self.lua(
            "return vim.tbl_map(function(c) return c.id end, vim.lsp.get_clients({ bufnr = 0 }))"
        )

    def lines(self):
        return self.nvim.current.buffer[:]

    def menu(self):
        """The first words of Neovim's menu, or of the window that stands for it until then."""
        return self.lua(
            """
            local rows = {}
            if vim.fn.pumvisible() == 1 then
              rows = vim.tbl_map(function(item) return item.word end, vim.fn.complete_info().items)
            end
            for _, window in ipairs(vim.api.nvim_list_wins()) do
              if vim.api.nvim_win_get_config(window).relative ~= '' then
                rows = vim.fn.getbufline(vim.api.nvim_win_get_buf(window), 1, '$')
              end
            end
            return vim.iter(rows):take(5):map(function(row) return row:match('%S+') end):totable()
            """
        )

    def cursor(self):
        return tuple(self.nvim.current.window.cursor)

    def _marks(self):
        return self.nvim.api.buf_get_extmarks(0, -1, 0, -1, {"details": True})

    def ghost(self):
        texts = [details.get("virt_text", []) for *_, details in self._marks()]
        return "".join(text for chunks in texts for text, *_ in chunks)

    def underlined(self):
        lines = self.lines()
        return [
            lines[row].encode()[column : details["end_col"]].decode()
            for _, row, column, details in self._marks()
            if "DiagnosticUnderline" in str(details.get("hl_group"))
        ]

    def act(self, word, title, keys="gra"):
        """Choose the first code action at `word` whose title holds `title`; return all titles."""
        self.lua(
            """
            local title = ...
            _G.offered = nil
            vim.ui.select = function(items, options, choose)
              _G.offered = vim.tbl_map(options.format_item, items)
              choose(vim.iter(items):find(function(item)
                return options.format_item(item):find(title, 1, true)
              end))
            end
            """,
            title,
        )
        self.type(f"<Esc>gg/{word}<CR>{keys}")
        return until(lambda: self.lua("return _G.offered"))

    def messages(self):
        return self.nvim.funcs.execute("messages")
