#include <string.h>

char big[256 << 20];

int main(int count, char **arguments) {
    memset(big, count, sizeof big);
    return big[count] - 1;
}
