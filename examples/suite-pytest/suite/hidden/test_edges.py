import pytest
from words import count_words, most_common


@pytest.mark.parametrize("text", ["a a", " a\ta\n", "A a"])
def test_spacing_and_case(text: str) -> None:
    assert count_words(text) == {"a": 2}


def test_ties_go_to_the_first_in_order() -> None:
    assert most_common("pear fig pear fig") == "fig"


def test_no_words() -> None:
    with pytest.raises(ValueError):
        most_common(" ")
