--- Finding the server, and the plugin's own options.
local M = { name = 'ngram-lsp' }

---@param buffer? integer only if it serves this buffer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.iter(vim.lsp.get_clients({ name = M.name, bufnr = buffer })):find(function(client)
    return not client:is_stopped()
  end)
end

--- What to tell the writer if the configured program does not exist.
---@return string?
function M.not_installed()
  local cmd = vim.lsp.config[M.name].cmd
  if type(cmd) == 'table' and vim.fn.executable(cmd[1]) == 0 then
    return ('cannot find %s. Install it: pipx install SOURCE-FOLDER'):format(cmd[1])
  end
end

--- b:ngram_lsp_{name}, else g:ngram_lsp_{name}, else the default.
---@return boolean
function M.option(name, default, buffer)
  local value = vim.b[buffer or 0]['ngram_lsp_' .. name]
  if value == nil then
    value = vim.g['ngram_lsp_' .. name]
  end
  if value == nil then
    return default
  end
  return value ~= false and value ~= 0
end

return M
