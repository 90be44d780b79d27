--- Asking the server about the cursor, without ever acting on a late answer.
local M = {}

--- Identifies the cursor and its line: a suggestion holds only while this stays the same.
function M.place()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local buffer = vim.api.nvim_get_current_buf()
  return table.concat({ buffer, row, column, vim.api.nvim_get_current_line() }, ':')
end

--- Call `use` with the items of the reply, unless the writer has moved on by then.
---@param client vim.lsp.Client
function M.ask(client, method, trigger_kind, use)
  local place = M.place()
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context = { triggerKind = trigger_kind }
  client:request(method, params, function(_, result)
    if place == M.place() and vim.fn.mode() == 'i' then
      use(result and (result.items or result) or {})
    end
  end, vim.api.nvim_get_current_buf())
end

--- The byte column, from 0, at which a range on the cursor's line starts.
---@param client vim.lsp.Client
---@param range lsp.Range
function M.start_of(client, range)
  local line = vim.api.nvim_get_current_line()
  return vim.str_byteindex(line, client.offset_encoding, range.start.character, false)
end

return M
