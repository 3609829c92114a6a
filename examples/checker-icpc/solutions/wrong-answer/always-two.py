# Only even numbers are divisible by 2.
print(2)
