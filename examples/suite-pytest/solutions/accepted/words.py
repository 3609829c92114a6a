from collections import Counter


def count_words(text: str) -> dict[str, int]:
    return dict(Counter(text.lower().split()))


def most_common(text: str) -> str:
    counts = count_words(text)
    return min(counts, key=lambda word: (-counts[word], word))
