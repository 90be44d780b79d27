--- Asking the server about the cursor, without ever acting on a late answer.
local M = {}

local PATIENCE_MS = 1000

--- Identifies the cursor and its line: a suggestion holds only while this stays the same.
function M.place()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local buffer = vim.api.nvim_get_current_buf()
  return table.concat({ buffer, row, column, vim.api.nvim_get_current_line() }, ':')
end

---@param client vim.lsp.Client
function M.params(client, context)
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context = context
  return params
end

local function items_of(result)
  return result and (result.items or result) or {}
end

--- Call `use` with the items of the reply, unless the writer has moved on by then.
---@param client vim.lsp.Client
function M.ask(client, method, context, use)
  local place = M.place()
  client:request(method, M.params(client, context), function(_, result)
    if place == M.place() and vim.fn.mode() == 'i' then
      use(items_of(result))
    end
  end, vim.api.nvim_get_current_buf())
end

--- The items, for a key whose meaning depends on them.
---@param client vim.lsp.Client
function M.ask_now(client, method, context)
  local reply = client:request_sync(method, M.params(client, context), PATIENCE_MS, 0)
  return items_of(reply and reply.result)
end

--- What a range on the cursor's line covers before the cursor, and after it.
---@param client vim.lsp.Client
---@param range lsp.Range
function M.covered(client, range)
  local line, column = vim.api.nvim_get_current_line(), vim.api.nvim_win_get_cursor(0)[2]
  local function byte(position)
    return vim.str_byteindex(line, client.offset_encoding, position.character, false)
  end
  return line:sub(byte(range.start) + 1, column), line:sub(column + 1, byte(range['end']))
end

return M
