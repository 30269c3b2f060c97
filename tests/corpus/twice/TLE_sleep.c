// says: idle
#include <unistd.h>

int main(void) { pause(); }
