def count_words(text: str) -> dict[str, int]:
    raise NotImplementedError


def most_common(text: str) -> str:
    raise NotImplementedError
