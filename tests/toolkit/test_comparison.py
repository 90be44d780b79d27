import json
import random


def test_unknown_words_do_not_decide_the_contest(cli, tmp_path):
    """Only new words are judged, which models that learned their rate price alike."""
    rng = random.Random(0)
    ranks = range(1, 5000)
    words = rng.choices(ranks, [1 / rank for rank in ranks], k=3000)
    (tmp_path / "train.txt").write_text("".join(f"w{n}" + " \n"[n % 9 == 0] for n in words))
    (tmp_path / "new.txt").write_text("novel " * 50)
    line = "compare train.txt --held-out new.txt --pretokenized --order 1 --json"

    def spread(*options):
        pair = "--smoothing=good-turing", "--smoothing=kneser-ney"
        results = json.loads(cli(*line.split(), *pair, *options).stdout)
        return results[1]["perplexity"] / results[0]["perplexity"]

    assert spread("--min-count=1") > 10
    assert 0.95 < spread() < 1.05
