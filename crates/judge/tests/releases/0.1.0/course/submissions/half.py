print(min(int(input()), 5))
