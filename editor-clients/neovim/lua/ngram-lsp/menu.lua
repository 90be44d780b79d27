--- The next words. Unasked, they are only shown in a window: Neovim's own menu would take the arrow
--- keys, and plugins map Enter to accept from it. That menu opens when the writer wants to choose.
local cursor = require('ngram-lsp.cursor')
local server = require('ngram-lsp')
local window = require('ngram-lsp.window')

local M = {}

local METHOD = 'textDocument/completion'
local KIND = vim.lsp.protocol.CompletionTriggerKind

---@class ngram-lsp.Word: ngram-lsp.Suggestion
---@field label string
---@field share string

---@type { place: string, words: ngram-lsp.Word[] }?
local shown

---@param items lsp.CompletionItem[]
---@return ngram-lsp.Word[]
local function words_of(client, items)
  return vim.tbl_map(function(item)
    local typed, rest = cursor.covered(client, item.textEdit.range)
    local text = item.textEdit.newText:sub(1, -#rest - 1) -- the rest is there already
    return { typed = typed, text = text, label = item.label, share = item.detail }
  end, items)
end

function M.hide()
  shown = nil
  window.close()
end

--- The words on screen, if they were suggested for exactly what is typed now.
---@return ngram-lsp.Word[]?
function M.current()
  return shown and shown.place == cursor.place() and shown.words or nil
end

--- Whether Neovim's menu, nvim-cmp's or blink.cmp's is open.
function M.is_displaced()
  local cmp, blink = package.loaded['cmp'], package.loaded['blink.cmp']
  return vim.fn.pumvisible() == 1
    or (cmp and cmp.visible and cmp.visible())
    or (blink and blink.is_menu_visible and blink.is_menu_visible())
end

---@param client vim.lsp.Client
function M.request(client)
  -- Not "invoked": the server stays quiet where Tab indents unless the writer asks.
  cursor.ask(client, METHOD, { triggerKind = KIND.TriggerForIncompleteCompletions }, function(items)
    if #items == 0 or M.is_displaced() then
      return M.hide()
    end
    shown = { place = cursor.place(), words = words_of(client, items) }
    window.show(shown.words)
  end)
end

---@param client vim.lsp.Client
function M.on_demand(client)
  return words_of(client, cursor.ask_now(client, METHOD, { triggerKind = KIND.Invoked }))
end

--- Open Neovim's menu on these words, with one selected (counted from 0).
---@param words ngram-lsp.Word[]
function M.choose_from(words, selected)
  M.hide()
  local items = vim.tbl_map(function(word)
    return { word = word.text, abbr = word.label, menu = word.share, user_data = server.name }
  end, words)
  vim.fn.complete(vim.fn.col('.') - #words[1].typed, items)
  vim.api.nvim_select_popupmenu_item(selected, true, false, {})
end

--- Whether the writer has selected one of our words in Neovim's menu.
function M.is_choosing()
  local menu = vim.fn.complete_info({ 'items', 'selected' })
  local item = menu.items[menu.selected + 1]
  return item and item.user_data == server.name
end

return M
