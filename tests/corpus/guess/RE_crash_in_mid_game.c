#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    write(1, "50\n", 3);
    abort();
}
