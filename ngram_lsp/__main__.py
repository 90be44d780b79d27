from ngram_lsp.cli import main

main(prog_name="ngram-lsp")
