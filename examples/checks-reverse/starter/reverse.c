#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int main(void) {
    /* Read the numbers into a list, and then print and free it. */
    return 0;
}
