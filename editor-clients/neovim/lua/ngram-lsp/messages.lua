--- Messages and progress, shown so that no "Press ENTER" prompt swallows what is being typed.
local M = {}

--- In Insert mode, the message waits until the writer leaves it.
function M.say(message, level)
  local function notify()
    vim.notify('ngram-lsp: ' .. message, level or vim.log.levels.WARN)
  end
  if vim.fn.mode() ~= 'i' then
    return notify()
  end
  vim.api.nvim_create_autocmd('ModeChanged', {
    pattern = '*:n',
    once = true,
    callback = vim.schedule_wrap(notify),
  })
end

---@param params lsp.ShowMessageParams
function M.show(params)
  local levels = { vim.log.levels.ERROR, vim.log.levels.WARN }
  M.say(params.message, levels[params.type] or vim.log.levels.INFO)
end

---@param progress lsp.WorkDoneProgressReport
function M.show_progress(progress)
  local text = ''
  if progress.kind ~= 'end' then
    local stage = progress.message or progress.title
    text = ('ngram-lsp: %s %d%% (:NgramLsp cancel)'):format(stage, progress.percentage or 0)
  end
  if vim.fn.mode() ~= 'c' then
    vim.api.nvim_echo({ { vim.fn.strcharpart(text, 0, vim.v.echospace) } }, false, {})
  end
end

return M
