#include "gcd.h"

long gcd(long a, long b) {
    return 0;
}
