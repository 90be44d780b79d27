--- Which buffers the server sees, and under what name.
local filetypes = require('ngram-lsp.filetypes')
local server = require('ngram-lsp')

local M = {}

local UNTITLED = 'untitled://'

--- Neovim gives every unnamed buffer the URI "file://", so findings and fixes cannot find their way
--- back. Lend the buffer a name, and keep :write behaving as if it had none.
local function lend_name(buffer)
  vim.api.nvim_buf_set_name(buffer, UNTITLED .. buffer)
  local handler
  handler = vim.api.nvim_create_autocmd('BufWriteCmd', {
    buffer = buffer,
    nested = true,
    callback = function(args)
      if vim.startswith(args.match, UNTITLED) then
        vim.api.nvim_echo({ { 'E32: No file name', 'ErrorMsg' } }, true, {})
        return
      end
      vim.api.nvim_del_autocmd(handler)
      -- The bang is safe: :write has already refused to overwrite a file.
      vim.cmd('keepalt saveas! ' .. vim.fn.fnameescape(args.match))
    end,
  })
end

local function is_code(buffer)
  return vim.list_contains(filetypes.code, vim.bo[buffer].filetype)
end

function M.is_wanted(buffer)
  return vim.bo[buffer].buftype == ''
    and (not is_code(buffer) or server.option('attach_to_code', true, buffer))
end

--- Call `start` if the buffer is the writer's own text, not a plugin's view (fugitive://...) of it.
function M.when_servable(buffer, start)
  -- Scheduled, because plugins often set 'buftype' or a name just after 'filetype'.
  vim.schedule(function()
    if not vim.api.nvim_buf_is_valid(buffer) or not M.is_wanted(buffer) then
      return
    end
    local name = vim.api.nvim_buf_get_name(buffer)
    if name:find('^%a[%w+.-]+://') and not vim.startswith(name, UNTITLED) then
      return
    end
    if name == '' and is_code(buffer) then
      return -- a lent name would confuse the language's own server
    elseif name == '' then
      lend_name(buffer)
    end
    start()
  end)
end

--- Neovim gives K to any server that has hovers. In code it stays with 'keywordprg', unless the
--- language's own server wants it.
function M.give_back_keyword_key(buffer)
  if not is_code(buffer) then
    return
  end
  local is_ours_alone = #vim.lsp.get_clients({ bufnr = buffer, method = 'textDocument/hover' }) == 1
  for _, map in ipairs(vim.api.nvim_buf_get_keymap(buffer, 'n')) do
    if is_ours_alone and map.lhs == 'K' and map.desc == 'vim.lsp.buf.hover()' then
      vim.api.nvim_buf_del_keymap(buffer, 'n', 'K')
    end
  end
end

--- The file that holds exactly what the current buffer shows, if there is one.
function M.saved_path()
  local name = vim.api.nvim_buf_get_name(0)
  return not vim.bo.modified and vim.uv.fs_stat(name) and name or nil
end

return M
