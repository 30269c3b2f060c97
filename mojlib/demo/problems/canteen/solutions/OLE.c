#include <stdio.h>

int main(void) {
    int people, arrival, duration, free_at = 0;
    scanf("%d", &people);
    while (people > 0) {
        if (scanf("%d %d", &arrival, &duration) == 2) free_at = (arrival > free_at ? arrival : free_at) + duration;
        printf("%-200d", free_at);
    }
    return 0;
}
