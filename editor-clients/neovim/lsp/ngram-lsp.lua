local filetypes = require('ngram-lsp.filetypes')

---@type vim.lsp.Config
return {
  cmd = { 'ngram-lsp', 'serve' },
  -- Windows looks for programs in the working directory first; a project must not supply ours.
  cmd_cwd = vim.uv.os_homedir(),
  filetypes = vim.iter({ filetypes.prose, filetypes.code }):flatten():totable(),
  -- No root: the server finds each file's project itself, so one process serves them all.
  root_dir = function(buffer, start)
    require('ngram-lsp.buffers').when_servable(buffer, start)
  end,
  handlers = {
    ['window/showMessage'] = function(_, params)
      require('ngram-lsp.messages').show(params)
    end,
    ['$/ngram-lsp/status'] = function() end,
  },
  settings = { ['ngram-lsp'] = vim.empty_dict() },
  before_init = function(params, config)
    params.initializationOptions = config.settings['ngram-lsp']
    -- Have findings pushed. Some come without an edit (after a pause, a retrain or a new word), and
    -- Neovim 0.11 pulls only after edits.
    params.capabilities.textDocument.diagnostic = nil
  end,
  on_init = function(client)
    -- We show our words ourselves. There are always some, so in a completion plugin's menu they
    -- would hold it open, and with it its claim on Enter and the arrow keys.
    client.server_capabilities.inlineCompletionProvider = nil
    if not require('ngram-lsp').option('source', false) then
      client.server_capabilities.completionProvider = nil
    end
  end,
}
