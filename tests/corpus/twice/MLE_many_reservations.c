#include <stdlib.h>

int main(void) {
    for (;;) *(volatile char *)malloc(100 << 20) = 1;
}
