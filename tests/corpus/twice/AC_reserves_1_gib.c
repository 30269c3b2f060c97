#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int *volatile n = malloc(1 << 30);
    scanf("%d", n);
    printf("%d\n", 2 * *n);
}
