--- Ghost text. vim.lsp.inline_completion is not used: it keeps a suggestion on screen after the
--- text has changed, garbles the line if that is accepted, and is missing from Neovim 0.11.
local cursor = require('ngram-lsp.cursor')

local M = {}

local AUTOMATIC = 2 -- InlineCompletionTriggerKind

local namespace = vim.api.nvim_create_namespace('ngram-lsp.ghost')
vim.api.nvim_set_hl(0, 'NgramLspGhost', { link = 'NonText', default = true })

---@type { buffer: integer, place: string, text: string }?
local shown

function M.hide()
  if shown and vim.api.nvim_buf_is_valid(shown.buffer) then
    vim.api.nvim_buf_clear_namespace(shown.buffer, namespace, 0, -1)
  end
  shown = nil
end

--- The text on screen, if it was suggested for exactly what is typed now.
---@return string?
function M.text()
  return shown and shown.place == cursor.place() and shown.text or nil
end

---@param item lsp.InlineCompletionItem
local function show(item, start)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local typed = vim.api.nvim_get_current_line():sub(start + 1, column)
  local text = item.insertText:sub(#typed + 1)
  -- Accepting types the text, so it can only add to the line, and must hold no control keys.
  if text == '' or not vim.startswith(item.insertText, typed) or text:find('[%z\1-\31\127]') then
    return
  end
  shown = { buffer = vim.api.nvim_get_current_buf(), place = cursor.place(), text = text }
  vim.api.nvim_buf_set_extmark(0, namespace, row - 1, column, {
    virt_text = { { text, 'NgramLspGhost' } },
    virt_text_pos = 'inline',
    hl_mode = 'combine',
  })
end

---@param client vim.lsp.Client
function M.request(client)
  cursor.ask(client, 'textDocument/inlineCompletion', AUTOMATIC, function(items)
    M.hide()
    if items[1] then
      show(items[1], cursor.start_of(client, items[1].range))
    end
  end)
end

return M
