--- A list of words at the cursor, which looks like Neovim's menu but takes no key.
local M = {}

local namespace = vim.api.nvim_create_namespace('ngram-lsp.window')
local buffer, window

local function is_open()
  return window and vim.api.nvim_win_is_valid(window)
end

function M.close()
  if is_open() then
    vim.api.nvim_win_close(window, true)
  end
  window = nil
end

---@param words ngram-lsp.Word[]
local function fill(words)
  local width = 0
  for _, word in ipairs(words) do
    width = math.max(width, vim.api.nvim_strwidth(word.label .. word.share) + 4)
  end
  local lines = vim.tbl_map(function(word)
    local gap = (' '):rep(width - 2 - vim.api.nvim_strwidth(word.label .. word.share))
    return ' ' .. word.label .. gap .. word.share .. ' '
  end, words)
  if not (buffer and vim.api.nvim_buf_is_loaded(buffer)) then
    buffer = vim.api.nvim_create_buf(false, true)
    vim.bo[buffer].undolevels = -1
  end
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.api.nvim_buf_set_extmark(buffer, namespace, 0, 0, { id = 1, line_hl_group = 'PmenuSel' })
  return width
end

--- Below the cursor if it fits or there is more room there, else above.
local function placement(words, width)
  local above = vim.fn.win_screenpos(0)[1] + vim.fn.winline() - 2
  local below = vim.o.lines - vim.o.cmdheight - above - 1
  local wanted = math.min(#words, vim.o.pumheight > 0 and vim.o.pumheight or #words)
  local is_below = below >= math.min(wanted, above)
  return {
    relative = 'cursor',
    anchor = is_below and 'NW' or 'SW',
    row = is_below and 1 or 0,
    col = -vim.api.nvim_strwidth(words[1].typed) - 1,
    width = width,
    height = math.max(1, math.min(wanted, is_below and below or above)),
  }
end

---@param words ngram-lsp.Word[]
function M.show(words)
  local config = placement(words, fill(words))
  if is_open() then
    return vim.api.nvim_win_set_config(window, config)
  end
  local looks = { style = 'minimal', border = 'none', focusable = false, noautocmd = true }
  window = vim.api.nvim_open_win(buffer, false, vim.tbl_extend('error', config, looks))
  vim.wo[window][0].winhighlight = 'Normal:Pmenu,Search:None,CurSearch:None'
  vim.wo[window][0].wrap = false
end

return M
