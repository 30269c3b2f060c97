// says: CPU time
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    write(1, "37\n", 3);
    for (;;) continue;
}
