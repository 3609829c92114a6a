def count(line):
    return len([c for c in line if c in "aeiouAEIOU"])


print(count(input()))
