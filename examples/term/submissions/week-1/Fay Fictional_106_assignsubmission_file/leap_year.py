n = int(input())
answer = "yes" if n % 4 == 0 else "no"
print(answer)
