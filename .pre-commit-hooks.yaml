- id: ngram-lsp
  name: ngram-lsp
  description: Find misspellings and wrong words in prose.
  entry: ngram-lsp check
  language: python
  types: [text]
  files: (?i)\.(md|markdown|mdown|mkd|mdx|qmd|rmd|tex|ltx|latex|rnw|rst|rest|adoc|asciidoc|org|typ|x?html?|ipynb|eml|te?xt)$
  exclude: (?i)(^|/)(((dev|tests?|testing|docs?|ci|build|lint|prod|base|optional|extra|lock|min|py\d+)[-_.])?requirements([-_.](dev|tests?|testing|docs?|ci|build|lint|prod|base|optional|extra|lock|min|py\d+))*|constraints|cmake(lists|cache)|robots|licen[cs]e([-_.](mit|apache|bsd|l?gpl|mpl)[-\d.v]*)?|copying)\.txt$
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  require_serial: true
  minimum_pre_commit_version: 3.2.0

- id: ngram-lsp-comments
  name: ngram-lsp (comments)
  description: Find misspellings and wrong words in comments and docstrings.
  entry: ngram-lsp check
  language: python
  types: [text]
  files: (?i)\.(py[iw]?|[mc]?[jt]s|[jt]sx|rs|go|c|h|cc|hh|[ch]pp|[ch]xx|java|cs|rb|rake|gemspec|lua|(ba|z)?sh(rc)?|ya?ml|toml)$|(^|/)(gem|rake)file$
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
