--- :checkhealth ngram-lsp
local server = require('ngram-lsp')

local M = {}

--- Report what `ngram-lsp info` prints.
local function report_models()
  local cmd = vim.tbl_map(function(word)
    return word == 'serve' and 'info' or word
  end, vim.lsp.config[server.name].cmd)
  local run = vim.system(cmd, { text = true, cwd = vim.uv.os_homedir() }):wait(30000)
  if run.code == 0 then
    vim.health.ok(vim.trim(run.stdout))
  else
    vim.health.error(table.concat(cmd, ' ') .. ' failed: ' .. vim.trim(run.stderr))
  end
end

function M.check()
  vim.health.start('Server')
  local problem = server.not_installed()
  if problem then
    return vim.health.error(problem, 'Or set the program: :help ngram-lsp-settings')
  end
  vim.health.ok('Found ' .. vim.fn.exepath(vim.lsp.config[server.name].cmd[1]))
  local client = server.client()
  if not client then
    vim.health.info('Not running; it starts with the first prose buffer.')
  elseif vim.tbl_get(client.settings, server.name, 'enabled') == false then
    vim.health.warn('Running, but switched off.', ':NgramLsp toggle')
  else
    vim.health.ok(('Running for %d buffer(s).'):format(vim.tbl_count(client.attached_buffers)))
  end

  vim.health.start('Models')
  report_models()
end

return M
