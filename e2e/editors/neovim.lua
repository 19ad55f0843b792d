-- Opens a file, reads what the server says about its first conflict, and takes the first fix. Prints what it saw as JSON.
local function await(what, found)
  assert(vim.wait(120000, found, 50), 'no ' .. what)
end

local function conflicts()
  return vim.tbl_filter(function(diagnostic) return diagnostic.code == 'bank-conflict' end, vim.diagnostic.get(0))
end

local function hints_on(line)
  local own = vim.tbl_filter(function(hint) return hint.inlay_hint.position.line == line end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
  return table.concat(vim.tbl_map(function(hint) return hint.inlay_hint.label end, own), ' ')
end

vim.cmd.edit(vim.fn.fnameescape(arg[1]))
await('conflict', function() return #conflicts() > 0 end)
local conflict = conflicts()[1]
await('inlay hint', function() return hints_on(conflict.end_lnum) ~= '' end)
await('lens', function() return #vim.lsp.codelens.get({ bufnr = 0 }) > 0 end)
local seen = { conflict = conflict.message, hint = hints_on(conflict.end_lnum) }

vim.api.nvim_win_set_cursor(0, { conflict.lnum + 1, conflict.col })
vim.lsp.buf.hover()
await('hover', function() return vim.b.lsp_floating_preview ~= nil end)
seen.hover = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, true), '\n')

vim.ui.select = function(items, _, choose)
  seen.fix = items[1].action.title
  choose(items[1])
end
vim.lsp.buf.code_action()
await('cure', function() return vim.bo.modified and #vim.diagnostic.get(0) == 0 end)
vim.cmd('silent write')
io.stdout:write(vim.json.encode(seen))
