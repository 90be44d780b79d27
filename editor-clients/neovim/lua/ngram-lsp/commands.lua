--- :NgramLsp
local buffers = require('ngram-lsp.buffers')
local say = require('ngram-lsp.messages').say
local server = require('ngram-lsp')

local M = {}

--- The server reports success itself.
local function execute(command, arguments)
  local client = server.client()
  if not client then
    return say(server.not_installed() or 'not running. Open a prose file first.')
  end
  local params = { command = 'ngram-lsp.' .. command, arguments = arguments }
  client:request('workspace/executeCommand', params, function(err)
    if err then
      say(err.message, vim.log.levels.ERROR)
    end
  end)
end

local function uri(path)
  path = path:match('^%%[:%a]*$') and vim.fn.expand(path) or path
  return vim.uri_from_fname(vim.fn.fnamemodify(path, ':p'))
end

local subcommands = {}

function subcommands.retrain(paths)
  if #paths == 0 then
    paths = { buffers.saved_path() }
  end
  if #paths == 0 then
    return say('save this buffer first: training reads files.')
  end
  execute('retrain', vim.tbl_map(uri, paths))
end

subcommands['retrain-workspace'] = function()
  execute('retrain', { uri(vim.fs.root(0, { '.ngram-lsp.toml', '.git' }) or '.') })
end

function subcommands.rebuild()
  execute('retrain', {})
end

function subcommands.cancel()
  local client = server.client()
  for id, request in pairs(client and client.requests or {}) do
    if request.method == 'workspace/executeCommand' then
      client:cancel_request(id)
    end
  end
end

function subcommands.forget(paths)
  if #paths > 1 then
    say('forget takes one path at a time.')
  elseif #paths == 1 or vim.fn.confirm('Erase all that was learned?', '&Yes\n&No', 2) == 1 then
    execute('forget', vim.tbl_map(uri, paths))
  end
end

function subcommands.block(words)
  execute('blockWord', { words[1] or vim.fn.expand('<cword>') })
end

function subcommands.alternatives()
  vim.lsp.buf.code_action({ context = { only = { 'refactor.rewrite.word' } } })
end

function subcommands.toggle()
  local was_off = vim.tbl_get(vim.lsp.config[server.name].settings, server.name, 'enabled') == false
  -- Unset rather than true, which would overrule the writer's settings file.
  local enabled = was_off and vim.NIL
  vim.lsp.config(server.name, { settings = { [server.name] = { enabled = enabled } } })
  local client = server.client()
  if client then
    client.settings = vim.lsp.config[server.name].settings
    client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  end
  say(was_off and 'on' or 'off', vim.log.levels.INFO)
end

function subcommands.restart()
  local client = server.client()
  if client then
    client:stop()
  end
  local problem = server.not_installed()
  if problem then
    return say(problem)
  end
  vim.cmd.doautoall('nvim.lsp.enable FileType')
end

local function names()
  local all = vim.tbl_keys(subcommands)
  table.sort(all)
  return all
end

---@param words string[] a subcommand and its arguments
function M.run(words)
  local subcommand = subcommands[words[1]]
  if not subcommand then
    return say(('no command "%s". Use %s.'):format(words[1], table.concat(names(), ', ')))
  end
  subcommand(vim.list_slice(words, 2))
end

function M.complete(word, line)
  if line:find('^%s*%S+%s+%S+%s') then
    return vim.tbl_map(function(path)
      return vim.fn.escape(path, ' ')
    end, vim.fn.getcompletion(word, 'file'))
  end
  return vim.tbl_filter(function(name)
    return vim.startswith(name, word)
  end, names())
end

return M
