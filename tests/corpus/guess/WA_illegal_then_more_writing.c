// says: illegal query 1000
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    for (;;) puts("1000");
}
