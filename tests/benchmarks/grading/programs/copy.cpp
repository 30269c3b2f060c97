#include <bits/stdc++.h>

char block[1 << 16];

int main() {
    while (size_t size = fread(block, 1, sizeof block, stdin)) fwrite(block, 1, size, stdout);
}
