# Leaves the bounds check to IndexError, but Python takes a negative index as counting from the end.
rows, cols = map(int, input().split())
matrix = [input().split() for _ in range(rows)]
for command in iter(input, "END"):
    name, *arguments = command.split()
    if name != "swap" or len(arguments) != 4:
        print("Invalid input!")
        continue
    r1, c1, r2, c2 = map(int, arguments)
    try:
        matrix[r1][c1], matrix[r2][c2] = matrix[r2][c2], matrix[r1][c1]
    except IndexError:
        print("Invalid input!")
        continue
    for words in matrix:
        print(" ".join(words))
