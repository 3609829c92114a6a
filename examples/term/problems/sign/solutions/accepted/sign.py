number = float(input())
print("zero" if number == 0 else "positive" if number > 0 else "negative")
