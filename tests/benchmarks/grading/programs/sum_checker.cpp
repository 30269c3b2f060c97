// Called as Kattis does (input answer feedback, the output on stdin), or with -DDMOJ as (input output answer).
#include <fstream>
#include <iostream>

int main(int, char **argv) {
    long long got, expected;
#ifdef DMOJ
    return (std::ifstream(argv[2]) >> got) && (std::ifstream(argv[3]) >> expected) && got == expected ? 0 : 1;
#else
    return (std::cin >> got) && (std::ifstream(argv[2]) >> expected) && got == expected ? 42 : 43;
#endif
}
