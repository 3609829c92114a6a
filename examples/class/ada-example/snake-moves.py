from itertools import cycle, islice

n, m = map(int, input().split())
snake = cycle(input())
for _ in range(n):
    print("".join(islice(snake, m)))
