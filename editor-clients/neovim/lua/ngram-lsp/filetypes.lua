local function words(text)
  return vim.split(text, '%s+', { trimempty = true })
end

return {
  prose = words([[
    asciidoc gitcommit html mail markdown markdown.mdx mdx org pandoc plaintex quarto rmd rst tex
    text typst
  ]]),
  --- Only their comments and docstrings are prose.
  code = words([[
    bash c cpp cs go java javascript javascriptreact lua python ruby rust sh toml typescript
    typescriptreact yaml zsh
  ]]),
}
