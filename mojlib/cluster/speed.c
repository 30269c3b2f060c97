/* A fixed amount of the work that solutions do: arithmetic, branches and a table larger than the first cache. */
#include <stdio.h>

static unsigned table[1 << 16];

int main(void) {
    unsigned state = 1, sum = 0;
    for (int step = 0; step < 20000000; step++) {
        state = state * 1664525 + 1013904223;
        sum += table[(state ^ sum) >> 16]++ % 1000003;
    }
    printf("%u\n", sum);
}
