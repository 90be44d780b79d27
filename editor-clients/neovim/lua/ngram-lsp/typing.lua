--- Insert mode: when the menu and ghost text appear, and the few keys that act on them.
local cursor = require('ngram-lsp.cursor')
local ghost = require('ngram-lsp.ghost')
local menu = require('ngram-lsp.menu')
local server = require('ngram-lsp')

local M = {}

local key = vim.keycode
local CLOSE_NEOVIMS_MENU = key('<C-x><C-z>')

--- Where suggestions were last asked for or dismissed, so that neither is repeated there.
local settled = {}

--- The word accepted last, and where. There we offer what follows it, not its other endings.
local accepted = {}

local function just_accepted()
  return accepted.place == cursor.place() and accepted.word or nil
end

local function note_accepted(text)
  accepted, settled = { word = text:match('%S+$'), place = cursor.place() }, {}
end

local function hide()
  menu.hide()
  ghost.hide()
end

local function settle()
  settled = { place = cursor.place(), tick = vim.b.changedtick, row = vim.fn.line('.') }
end

local function suggest()
  local client = server.client(0)
  if not client or cursor.place() == settled.place then
    return
  end
  settle()
  if vim.fn.pumvisible() == 1 or vim.fn.mode() ~= 'i' then
    return hide()
  end
  if server.option('menu', not server.option('source', false)) and not just_accepted() then
    menu.request(client) -- the old words stay until the answer, or they would flicker
  else
    menu.hide()
  end
  ghost.hide()
  ghost.request(client, just_accepted())
end

--- Type keys in place of the one pressed, and then call a function, if one is given.
local function press(keys, afterwards)
  M.afterwards = afterwards
  local call = afterwards and key("<Cmd>lua require('ngram-lsp.typing').afterwards()<CR>") or ''
  vim.api.nvim_feedkeys(call, 'in', false)
  vim.api.nvim_feedkeys(keys, 'in', true)
  return true
end

--- As typing, so that undo, the dot command and 'textwidth' treat it like the rest.
---@param suggestion ngram-lsp.Suggestion?
local function accept(suggestion)
  if not suggestion or suggestion.text:find('[%z\1-\31\127]') then
    return false
  end
  local typed, text = suggestion.typed, suggestion.text
  local keys = vim.startswith(text, typed) and text:sub(#typed + 1)
    or ('\b'):rep(vim.fn.strchars(typed, not vim.o.delcombine)) .. text
  hide()
  return press(keys, function()
    note_accepted(text)
    suggest()
  end)
end

local function shown()
  return ghost.current() or (menu.current() or {})[1]
end

local function choose(words, selected, keys_first)
  return words
    and words[1]
    and press(keys_first or '', function()
      ghost.hide()
      menu.choose_from(words, selected % #words)
    end)
end

--- Each returns whether it has dealt with its key. Otherwise the key does what it always does.
local actions = {
  ['<Tab>'] = function(client)
    if not server.option('tab', true) then
      return false
    elseif menu.is_choosing() then
      return press(key('<C-y>'))
    end
    return accept(shown() or just_accepted() and ghost.after(client, just_accepted()))
  end,
  ['<C-y>'] = function()
    return accept(shown())
  end,
  ['<CR>'] = function()
    return menu.is_choosing() and press(CLOSE_NEOVIMS_MENU .. key('<CR>'))
  end,
  ['<C-n>'] = function()
    return choose(menu.current(), 0)
  end,
  ['<C-p>'] = function()
    return choose(menu.current(), -1)
  end,
  ['<C-e>'] = function()
    local was_shown = shown()
    hide()
    accepted = {}
    return was_shown
  end,
  ['<C-x><C-o>'] = function(client)
    return choose(menu.on_demand(client), 0, key('<C-z>'))
  end,
}

local by_keys = {}
for name, action in pairs(actions) do
  by_keys[key(name)] = action
end

--- These make the next key part of a command of their own.
local PREFIXES = vim.tbl_map(key, { '<C-g>', '<C-k>', '<C-q>', '<C-r>', '<C-v>', '<C-x>' })
local prefix = ''

-- Not mappings: this sees a key after mappings, so the writer's own (lists, snippets, bracket
-- pairs, a completion plugin) keep working, and reach us when they fall back to the plain key.
vim.on_key(function(pressed)
  local is_typing = vim.fn.mode() == 'i'
  local action = is_typing and by_keys[prefix .. pressed]
  prefix = is_typing and prefix == '' and vim.list_contains(PREFIXES, pressed) and pressed or ''
  local client = action and server.client(0)
  if client and action(client) then
    return ''
  end
end, vim.api.nvim_create_namespace('ngram-lsp.keys'))

---@param client vim.lsp.Client
function M.attach(client, buffer)
  -- A writer stays in Insert mode for pages, and the server spares the word being typed.
  vim.diagnostic.config({ update_in_insert = true }, vim.lsp.diagnostic.get_namespace(client.id))

  local group = vim.api.nvim_create_augroup('ngram-lsp.typing.' .. buffer, {})
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  on({ 'TextChangedI', 'TextChangedP' }, suggest)
  on('CompleteDone', function()
    if vim.v.event.reason == 'accept' and vim.v.completed_item.user_data == server.name then
      note_accepted(vim.v.completed_item.word)
      vim.schedule(suggest)
    elseif vim.v.event.reason == 'cancel' then
      settle()
    end
  end)
  on('CursorMovedI', function()
    local is_typing_on = vim.b.changedtick ~= settled.tick and vim.fn.line('.') == settled.row
    if cursor.place() ~= settled.place and not is_typing_on then
      hide()
    end
  end)
  -- Completion plugins open their menus a moment after a key, and share no event for it.
  on('SafeState', function()
    if menu.current() and menu.is_displaced() then
      menu.hide()
    end
  end)
  -- ModeChanged, because Ctrl-C skips InsertLeave.
  on({ 'ModeChanged', 'BufLeave' }, function(event)
    if event.event == 'BufLeave' or vim.fn.mode() ~= 'i' then
      hide()
      settled, accepted = {}, {}
    end
  end)
end

return M
