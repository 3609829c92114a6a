n = int(input())
board = [list(input()) for _ in range(n)]
removed = 0
for r in range(n):
    for c in range(n):
        for r2, c2 in (r + 1, c - 2), (r + 1, c + 2), (r + 2, c - 1), (r + 2, c + 1):
            if r2 < n and 0 <= c2 < n and board[r][c] == "K" and board[r2][c2] == "K":
                board[r2][c2] = "0"
                removed += 1
print(removed)
