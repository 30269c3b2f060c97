#include <stdio.h>

char noise[1 << 20];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int k = 0; k < 20; k++) fwrite(noise, 1, sizeof noise, stderr);
    printf("%d\n", 2 * n);
}
