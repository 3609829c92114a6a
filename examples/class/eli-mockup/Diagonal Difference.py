n = int(input("Enter n: "))
a = 0
b = 0
for i in range(n):
    numbers = input().split()
    a = a + int(numbers[i])
    b = b + int(numbers[-1 - i])
print(abs(a - b))
