if vim.g.loaded_ngram_lsp then
  return
end
vim.g.loaded_ngram_lsp = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('ngram-lsp needs Neovim 0.11 or later.', vim.log.levels.WARN)
  return
end

-- Neovim's filetype detection does not know MDX.
if not vim.filetype.match({ filename = 'page.mdx' }) then
  vim.filetype.add({ extension = { mdx = 'markdown.mdx' } })
end

vim.api.nvim_create_user_command('NgramLsp', function(command)
  require('ngram-lsp.commands').run(command.fargs)
end, {
  nargs = '+',
  desc = 'Retrain, toggle or restart ngram-lsp',
  complete = function(word, line)
    return require('ngram-lsp.commands').complete(word, line)
  end,
})

local group = vim.api.nvim_create_augroup('ngram-lsp', {})

-- Autocommands, so that a user's own on_attach cannot displace these.
local function on_our(event, callback)
  vim.api.nvim_create_autocmd(event, {
    group = group,
    callback = function(args)
      local client = vim.lsp.get_client_by_id(args.data.client_id)
      if client and client.name == 'ngram-lsp' then
        callback(client, args)
      end
    end,
  })
end

on_our('LspAttach', function(client, args)
  require('ngram-lsp.typing').attach(client, args.buf)
  require('ngram-lsp.buffers').give_back_keyword_key(args.buf)
end)

on_our('LspProgress', function(_, args)
  require('ngram-lsp.messages').show_progress(args.data.params.value)
end)

-- Neovim itself only logs a missing program.
vim.api.nvim_create_autocmd('FileType', {
  group = group,
  callback = function(args)
    local filetypes = vim.lsp.config['ngram-lsp'].filetypes or {}
    local is_listed = vim.list_contains(filetypes, args.match)
    if is_listed and require('ngram-lsp.buffers').is_wanted(args.buf) then
      local problem = require('ngram-lsp').not_installed()
      if problem then
        vim.schedule(function()
          vim.notify_once('ngram-lsp: ' .. problem, vim.log.levels.WARN)
        end)
      end
    end
  end,
})

vim.lsp.enable('ngram-lsp')
