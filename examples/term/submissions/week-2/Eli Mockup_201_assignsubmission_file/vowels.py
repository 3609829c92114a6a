def f(t):
    return sum(map(t.lower().count, "aeiou"))


print(f(input()))
