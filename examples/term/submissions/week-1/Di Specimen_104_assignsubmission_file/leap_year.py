year = int(input())
if year % 400 == 0:
    print("yes")
elif year % 100 == 0 or year % 4 != 0:
    print("no")
else:
    print("yes")
