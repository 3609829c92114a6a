# Starts the word afresh in every row instead of carrying on from the row above.
rows, cols = map(int, input().split())
word = input()
for _ in range(rows):
    print((word * cols)[:cols])
