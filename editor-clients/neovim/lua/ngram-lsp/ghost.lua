--- Ghost text. vim.lsp.inline_completion is not used: it keeps a suggestion on screen after the
--- text has changed, garbles the line if that is accepted, and is missing from Neovim 0.11.
local cursor = require('ngram-lsp.cursor')

local M = {}

local METHOD = 'textDocument/inlineCompletion'
local INVOKED, AUTOMATIC = 1, 2

local namespace = vim.api.nvim_create_namespace('ngram-lsp.ghost')
vim.api.nvim_set_hl(0, 'NgramLspGhost', { link = 'NonText', default = true })

---@class ngram-lsp.Suggestion
---@field typed string the half-typed word
---@field text string what replaces it

---@type { buffer: integer, place: string, suggestion: ngram-lsp.Suggestion }?
local shown

function M.hide()
  if shown and vim.api.nvim_buf_is_valid(shown.buffer) then
    vim.api.nvim_buf_clear_namespace(shown.buffer, namespace, 0, -1)
  end
  shown = nil
end

--- What is on screen, if it was suggested for exactly what is typed now.
---@return ngram-lsp.Suggestion?
function M.current()
  return shown and shown.place == cursor.place() and shown.suggestion or nil
end

---@param item lsp.InlineCompletionItem?
---@return ngram-lsp.Suggestion?
local function suggestion_of(client, item)
  local typed = item and cursor.covered(client, item.range)
  if item and item.insertText ~= typed and vim.startswith(item.insertText, typed) then
    return { typed = typed, text = item.insertText }
  end
end

local function context_after(client, accepted)
  if not accepted then
    return { triggerKind = AUTOMATIC }
  end
  local here = cursor.params(client).position
  local selected = { range = { start = here, ['end'] = here }, text = accepted }
  return { triggerKind = INVOKED, selectedCompletionInfo = selected }
end

---@param client vim.lsp.Client
---@param accepted? string the word before the cursor, if it was just accepted: show the next one
function M.request(client, accepted)
  cursor.ask(client, METHOD, context_after(client, accepted), function(items)
    M.hide()
    local suggestion = suggestion_of(client, items[1])
    if not suggestion then
      return
    end
    local row, column = unpack(vim.api.nvim_win_get_cursor(0))
    local buffer = vim.api.nvim_get_current_buf()
    shown = { buffer = buffer, place = cursor.place(), suggestion = suggestion }
    vim.api.nvim_buf_set_extmark(buffer, namespace, row - 1, column, {
      virt_text = { { suggestion.text:sub(#suggestion.typed + 1), 'NgramLspGhost' } },
      virt_text_pos = 'inline',
      hl_mode = 'combine',
    })
  end)
end

--- What `request` is about to show, for a second Tab that comes sooner.
function M.after(client, accepted)
  return suggestion_of(client, cursor.ask_now(client, METHOD, context_after(client, accepted))[1])
end

return M
