// says: forbidden system call clone
#include <stdlib.h>

int main(void) { return system("true"); }
