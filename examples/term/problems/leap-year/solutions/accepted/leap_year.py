import calendar

print("yes" if calendar.isleap(int(input())) else "no")
