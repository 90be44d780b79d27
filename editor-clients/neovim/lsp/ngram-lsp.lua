---@type vim.lsp.Config
return {
  cmd = { 'ngram-lsp', 'serve' },
  -- Windows looks for programs in the working directory first; a project must not supply ours.
  cmd_cwd = vim.uv.os_homedir(),
  filetypes = {
    'asciidoc',
    'gitcommit',
    'html',
    'mail',
    'markdown',
    'markdown.mdx',
    'mdx',
    'org',
    'pandoc',
    'plaintex',
    'quarto',
    'rmd',
    'rst',
    'tex',
    'text',
    'typst',
  },
  -- No root: the server finds each file's project itself, so one process serves them all.
  root_dir = function(buffer, start)
    require('ngram-lsp.buffers').when_servable(buffer, start)
  end,
  handlers = {
    ['window/showMessage'] = function(_, params)
      require('ngram-lsp.messages').show(params)
    end,
  },
  settings = { ['ngram-lsp'] = vim.empty_dict() },
  before_init = function(params, config)
    params.initializationOptions = config.settings['ngram-lsp']
    -- Have findings pushed. Some come without an edit (after a pause, a retrain or a new word), and
    -- Neovim 0.11 pulls only after edits.
    params.capabilities.textDocument.diagnostic = nil
  end,
}
