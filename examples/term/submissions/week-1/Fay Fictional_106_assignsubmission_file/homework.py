a = int(input())
if a > 0:
    print("positive")
elif a < 0:
    print("negative")
else:
    print("zero")
