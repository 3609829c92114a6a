from words import count_words, most_common


def test_counts_each_word() -> None:
    assert count_words("to be or not to be") == {"to": 2, "be": 2, "or": 1, "not": 1}


def test_ignores_case() -> None:
    assert most_common("a Bee bee") == "bee"
