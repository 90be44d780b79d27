--- Insert mode: when the menu and ghost text appear, and what Tab and Enter do about them.
local cursor = require('ngram-lsp.cursor')
local ghost = require('ngram-lsp.ghost')
local menu = require('ngram-lsp.menu')
local server = require('ngram-lsp')

local M = {}

local TAB, ENTER, LITERAL = vim.keycode('<Tab>'), vim.keycode('<CR>'), vim.keycode('<C-v>')
local CLOSE_MENU = vim.keycode('<C-x><C-z>')
local TAKE_SELECTED, TAKE_FIRST = vim.keycode('<C-y>'), vim.keycode('<C-n><C-y>')

--- Where suggestions were last asked for or dismissed, so that neither is repeated there.
local settled_at

--- The word before the cursor was just accepted: offer what follows it, not its other endings.
local has_accepted = false

local function wants_menu()
  local has_engine = package.loaded['cmp'] or package.loaded['blink.cmp']
  return server.option('menu', not has_engine)
end

local function suggest()
  local client = server.client(0)
  if not client or cursor.place() == settled_at then
    return
  end
  settled_at = cursor.place()
  ghost.hide()
  if menu.is_in_use() or vim.fn.mode() ~= 'i' then
    return
  end
  if wants_menu() and not has_accepted then
    menu.request(client)
  end
  ghost.request(client)
end

--- The keys to press instead of Tab or Enter, or nil to leave the key alone.
local function instead_of(key)
  if key == ENTER then
    return menu.has_selection() and CLOSE_MENU .. ENTER or nil
  elseif not server.option('tab', true) then
    return nil
  elseif menu.has_selection() then
    return TAKE_SELECTED
  elseif ghost.text() then
    return (menu.is_open() and CLOSE_MENU or '') .. ghost.text()
  end
  return menu.is_open() and TAKE_FIRST or nil
end

local previous_key

-- Not mappings: this sees a key after mappings, so the writer's own Tab and Enter mappings (lists,
-- snippets, bracket pairs) keep working, and reach us when they fall back to the plain key.
vim.on_key(function(key, typed)
  has_accepted = has_accepted and typed == ''
  local is_ours = (key == TAB or key == ENTER) and previous_key ~= LITERAL
  previous_key = key
  if is_ours and vim.fn.mode() == 'i' and server.client(0) then
    local keys = instead_of(key)
    if keys then
      has_accepted = key == TAB
      vim.api.nvim_feedkeys(keys, 'in', true)
      return ''
    end
  end
end, vim.api.nvim_create_namespace('ngram-lsp.keys'))

---@param client vim.lsp.Client
function M.attach(client, buffer)
  -- Without noselect, Neovim inserts the first word as soon as the menu opens.
  vim.bo[buffer].completeopt = 'menuone,noselect'

  -- A writer stays in Insert mode for pages, and the server spares the word being typed.
  vim.diagnostic.config({ update_in_insert = true }, vim.lsp.diagnostic.get_namespace(client.id))

  local group = vim.api.nvim_create_augroup('ngram-lsp.typing.' .. buffer, {})
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  on({ 'TextChangedI', 'TextChangedP' }, suggest)
  on('CompleteDone', function()
    if vim.v.event.reason == 'accept' then
      has_accepted, settled_at = true, nil
    elseif vim.v.event.reason == 'cancel' then
      ghost.hide()
      settled_at = cursor.place()
    end
  end)
  on('CursorMovedI', function()
    if not ghost.text() then
      ghost.hide()
    end
  end)
  -- ModeChanged, because Ctrl-C skips InsertLeave.
  on('ModeChanged', function()
    if vim.fn.mode() ~= 'i' then
      ghost.hide()
      settled_at = nil
    end
  end)
end

return M
