# A likely mistake. `judge verify` fails if no test catches it.
input()
print(sum(int(word) for word in input().split() if word.isdigit()))
