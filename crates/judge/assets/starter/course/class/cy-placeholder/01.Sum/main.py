n = int(input("Enter n: "))
print(sum(map(int, input().split())))
