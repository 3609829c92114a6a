# The first accepted solution is the reference: it gives the answers to new tests.
input()
print(sum(map(int, input().split())))
