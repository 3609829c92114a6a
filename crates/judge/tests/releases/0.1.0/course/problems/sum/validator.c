#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    long a, b;
    if (argc != 2 || scanf("%ld %ld", &a, &b) != 2) return 1;
    return labs(a) > atol(argv[1]) || labs(b) > atol(argv[1]);
}
