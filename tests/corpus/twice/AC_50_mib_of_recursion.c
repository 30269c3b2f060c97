#include <stdio.h>

int dive(int depth) {
    volatile char frame[1000];
    frame[0] = 0;
    return depth ? dive(depth - 1) + frame[0] : 2;
}

int main(void) {
    int n;
    scanf("%d", &n);
    printf("%d\n", dive(51200) * n);
}
