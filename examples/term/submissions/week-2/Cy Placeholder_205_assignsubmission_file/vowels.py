def vowels():
    text = input().lower()
    print(sum(text.count(vowel) for vowel in "aeiou"))


vowels()
