// says: illegal query
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    write(1, "1000\n", 5);
    abort();
}
