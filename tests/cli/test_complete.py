import json


def test_json_lists_words_best_first(cli):
    result = cli("complete", "--json", "--limit", 4, "On behalf ")
    suggestions = json.loads(result.stdout)
    assert suggestions[0]["word"] == "of"
    probabilities = [suggestion["probability"] for suggestion in suggestions]
    assert len(probabilities) == 4
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0.5 < sum(probabilities) <= 1


def test_text_finishes_the_last_word(cli):
    assert cli("complete", "We flew to lond").stdout.split()[1] == "London"


def test_ghost_text(cli):
    assert cli("complete", "--ghost", "On behalf ").stdout.startswith("of")


def test_nothing_is_offered_in_code(cli):
    assert cli("complete", "--json", "--language", "markdown", "```\nOn behalf ").stdout == "[]\n"


def test_a_missing_model_is_one_line(cli):
    result = cli("complete", "--model", "lost.ngram", "On ")
    assert result.returncode == 2
    assert "lost.ngram" in result.stderr
    assert result.stderr.count("\n") == 1
