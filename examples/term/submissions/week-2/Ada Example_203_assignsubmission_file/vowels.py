def is_vowel(letter):
    return letter.lower() in "aeiou"


def count_vowels(text):
    return sum(1 for letter in text if is_vowel(letter))


print(count_vowels(input()))
