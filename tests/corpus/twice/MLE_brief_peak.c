#include <stdio.h>
#include <sys/mman.h>

int main(void) {
    munmap(mmap(0, 66 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0), 66 << 20);
    puts("42");
}
