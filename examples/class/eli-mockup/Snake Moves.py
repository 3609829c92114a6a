size = input().split()
rows = int(size[0])
cols = int(size[1])
snake = list(input())
for i in range(rows):
    for j in range(cols):
        letter = snake.pop(0)
        print(letter, end="")
        snake.append(letter)
    print()
