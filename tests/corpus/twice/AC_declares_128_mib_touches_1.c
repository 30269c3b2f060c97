#include <stdio.h>
#include <string.h>

char big[128 << 20];

int main(void) {
    int n;
    scanf("%d", &n);
    memset(big, 2, 1 << 20);
    printf("%d\n", big[n] * n);
}
