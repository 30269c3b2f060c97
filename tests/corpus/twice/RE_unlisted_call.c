// says: forbidden system call sync
#include <unistd.h>

int main(void) { sync(); }
