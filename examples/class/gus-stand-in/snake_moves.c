#include <stdio.h>

int main()
{
    int rows, cols, k = 0;
    char snake[21];
    scanf("%d %d %s", &rows, &cols, snake);
    for (int cell = 1; cell <= rows * cols; cell++)
    {
        printf("%c", snake[k++])
        if (snake[k] == '\0') k = 0;
        if (cell % cols == 0) printf("\n");
    }
}
