- id: ngram-lsp
  name: ngram-lsp
  description: Find misspellings and wrong words in prose.
  entry: ngram-lsp check
  language: python
  types: [text]
  files: (?i)\.(md|markdown|mdown|mkd|mdx|qmd|rmd|tex|ltx|latex|rnw|rst|rest|adoc|asciidoc|org|typ|x?html?|eml|te?xt)$
  exclude: (?i)(^|/)([^/]*requirements[^/]*|constraints|cmake(lists|cache)|robots|licen[cs]e[^/]*|copying)\.txt$
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  require_serial: true
  minimum_pre_commit_version: 3.2.0

- id: ngram-lsp-commit-message
  name: ngram-lsp (commit message)
  description: Find misspellings and wrong words in the commit message.
  entry: ngram-lsp check --language gitcommit
  language: python
  stages: [commit-msg]
  minimum_pre_commit_version: 3.2.0
