--- The automatic menu. vim.lsp.completion's misses a line's first word and Backspace, and in
--- Neovim 0.11 it shows late answers, which replace the wrong text.
local cursor = require('ngram-lsp.cursor')
local server = require('ngram-lsp')

local M = {}

function M.is_open()
  return vim.fn.pumvisible() == 1
end

function M.has_selection()
  return M.is_open() and vim.fn.complete_info({ 'selected' }).selected >= 0
end

--- Whether the writer is choosing a word, or has another menu open (file names, say).
function M.is_in_use()
  local first = M.is_open() and vim.fn.complete_info({ 'items' }).items[1]
  return M.has_selection() or (first and first.user_data ~= server.name)
end

---@param client vim.lsp.Client
function M.request(client)
  -- Not "invoked": the server stays quiet after a list marker unless the writer asks.
  local kind = vim.lsp.protocol.CompletionTriggerKind.TriggerForIncompleteCompletions
  cursor.ask(client, 'textDocument/completion', kind, function(items)
    if M.is_in_use() or (#items == 0 and not M.is_open()) then
      return
    end
    local words = vim.tbl_map(function(item)
      return { word = item.textEdit.newText, menu = item.detail, user_data = server.name }
    end, items)
    local column = items[1] and cursor.start_of(client, items[1].textEdit.range) + 1
    vim.fn.complete(column or vim.fn.col('.'), words)
  end)
end

return M
