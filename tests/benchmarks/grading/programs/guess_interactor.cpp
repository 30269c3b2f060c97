#include <fstream>
#include <iostream>
#ifdef DMOJ
const int ACCEPTED = 0, WRONG = 1;
#else
const int ACCEPTED = 42, WRONG = 43;
#endif

int main(int, char **argv) {
    std::ifstream input(argv[1]);
    int rounds, secret, guess;
    input >> rounds;
    std::cout << rounds << std::endl;
    while (input >> secret) {
        for (int tries = 0;; tries++) {
            if (tries == 31 || !(std::cin >> guess)) return WRONG;
            std::cout << (secret < guess ? '<' : secret > guess ? '>' : '=') << std::endl;
            if (guess == secret) break;
        }
    }
    return ACCEPTED;
}
