y = int(input())
if y % 4 == 0:
    print("yes")
else:
    print("no")
