#include <stdio.h>

#include "gcd.h"

int main(void) {
    long a, b;
    while (scanf("%ld %ld", &a, &b) == 2) {
        printf("%ld\n", gcd(a, b));
    }
}
