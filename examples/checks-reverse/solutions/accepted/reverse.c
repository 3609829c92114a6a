#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int main(void) {
    struct node *top = NULL;
    int value;
    while (scanf("%d", &value) == 1) {
        struct node *added = malloc(sizeof *added);
        if (added == NULL) {
            return 1;
        }
        *added = (struct node){value, top};
        top = added;
    }
    while (top != NULL) {
        struct node *next = top->next;
        printf("%d\n", top->value);
        free(top);
        top = next;
    }
    return 0;
}
