#include <bits/stdc++.h>

int main() {
    int n;
    std::cin >> n;
    std::barrier together(24);
    std::vector<std::jthread> threads;
    for (int k = 0; k < 24; k++) threads.emplace_back([&] { together.arrive_and_wait(); });
    std::cout << 2 * n << std::endl;
}
