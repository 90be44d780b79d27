- id: ngram-lsp
  name: ngram-lsp
  description: Find misspellings and wrong words in prose.
  entry: ngram-lsp check
  language: python
  types: [text]
  files: (?i)\.(md|markdown|mdx|qmd|rmd|tex|rst|adoc|asciidoc|org|typ|html?|txt)$
  exclude: (?i)(^|/)((requirements|constraints)[^/]*|CMakeLists|robots)\.txt$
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
