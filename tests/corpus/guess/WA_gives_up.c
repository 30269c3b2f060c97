// says: no more queries
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    puts("50");
}
