import sys

n, *board = sys.stdin.read().split()
knights = {complex(r, c) for r, line in enumerate(board) for c, square in enumerate(line) if square == "K"}
jumps = [jump * turn for jump in (1 + 2j, 2 + 1j) for turn in (1, 1j, -1, -1j)]
edges = {k: [k + jump for jump in jumps if k + jump in knights] for k in knights if (k.real + k.imag) % 2}
pairs = {}


def pair_up(knight, seen):
    free = [other for other in edges[knight] if other not in pairs]
    for other in free + edges[knight]:
        if other not in seen:
            seen.add(other)
            if other not in pairs or pair_up(pairs[other], seen):
                pairs[other] = knight
                return True
    return False


print(sum(pair_up(knight, set()) for knight in edges))
