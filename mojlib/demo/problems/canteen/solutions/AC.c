#include <stdio.h>

int main(void) {
    int people, free_at = 0;
    scanf("%d", &people);
    for (int i = 0; i < people; i++) {
        int arrival, duration;
        scanf("%d %d", &arrival, &duration);
        if (arrival > free_at) free_at = arrival;
        free_at += duration;
        printf("%d%c", free_at, i + 1 < people ? ' ' : '\n');
    }
    return 0;
}
