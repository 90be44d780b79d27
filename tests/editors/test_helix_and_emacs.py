"""The manual's configurations, in the real editors."""

import json
import re
import subprocess

import pytest

from tests.editors.support import (
    FIXED,
    PATIENCE,
    TYPO,
    documented,
    path_with_server,
    program,
    until,
    write,
)

pytestmark = pytest.mark.editors


@pytest.fixture(autouse=True)
def server_on_path(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", path_with_server())
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tmux():
    def run(*args):
        argv = ["tmux", "-S", "tmux.socket", "-f", "/dev/null", "-u", *args]
        return subprocess.run(argv, capture_output=True, encoding="utf-8", check=True).stdout

    yield run
    run("kill-server")


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_helix(tmux, tmp_path, home, best_words, name):
    def screen():
        return tmux("capture-pane", "-p")

    write(home / "config" / "helix" / "languages.toml", documented("Helix")[0])
    write(tmp_path / name, TYPO + "\n")
    tmux("new-session", "-d", "-x", "120", "-y", "30", program("helix", "hx"), f"{name}:1:10")
    until(screen, lambda text: "●" in text)
    tmux("send-keys", "Space", "a")
    until(screen, lambda text: "Add " in text)
    tmux("send-keys", "Enter")
    until(screen, lambda text: FIXED in text)

    tmux("send-keys", "A", " Thank you very ")
    words = best_words(f"{FIXED} Thank you very ")
    until(lambda: re.findall(r"(\S+) +text\b", screen())[:5], words)
    tmux("send-keys", "Enter", "Bye")
    until(screen, lambda text: re.search(r"Thank you very *\n +2 +Bye", text))


EMACS_SESSION = """
(defun wait-for (condition)
  (while (not (funcall condition)) (accept-process-output nil 0.05)))
(defun act (title)
  (cl-letf ((last-nonmenu-event ?x)
            ((symbol-function 'completing-read)
             (lambda (_prompt actions &rest _)
               (seq-find (apply-partially #'string-match-p title) (all-completions "" actions)))))
    (eglot-code-actions (point) (point) nil t)))
(find-file "a.txt")
(run-hooks 'post-command-hook)
(wait-for #'eglot-current-server)
(flymake-start)
(wait-for #'flymake-diagnostics)
(search-forward "rec")
(act "receive")

;; The word at the caret is underlined after a pause, and no longer once it is added.
(end-of-line)
(insert " It is wierd")
(backward-char)
(defun underlined () (flymake-diagnostics (point)))
(eglot--signal-textDocument/didChange)
(flymake-start)
(wait-for #'underlined)
(act "Add")
(wait-for (lambda () (not (underlined))))
(search-backward "tomorrow")
(act "Never suggest")

(end-of-line)
(insert ". Thank you very ")
(let ((completion-in-region-function
       (lambda (start end table _)
         (let* ((typed (buffer-substring start end))
                (sort (completion-metadata-get (completion-metadata typed table nil)
                                               'display-sort-function))
                (words (funcall sort (all-completions typed table))))
           (princ (json-encode (vector (buffer-string) (vconcat words))))))))
  (call-interactively (key-binding (kbd "C-M-i"))))
(eglot-shutdown (eglot-current-server))
"""


@pytest.mark.parametrize("version", [28, 30])
def test_emacs(tmp_path, home, monkeypatch, best_words, version):
    monkeypatch.setenv("HOME", str(home))
    write(tmp_path / "a.txt", TYPO)
    script = write(tmp_path / "init.el", documented("Emacs")[0] + EMACS_SESSION)
    emacs = "emacs" if version == 28 else program("emacs", "emacs")
    argv = [emacs, "--batch", "-f", "package-initialize", "--load", script]
    run = subprocess.run(argv, capture_output=True, text=True, timeout=PATIENCE)
    assert run.stdout, run.stderr
    text, words = json.loads(run.stdout)
    assert text == f"{FIXED} It is wierd. Thank you very "
    assert (home / "config" / "ngram-lsp" / "blocked.txt").read_text() == "tomorrow\n"
    assert words[:5] == best_words(text)
