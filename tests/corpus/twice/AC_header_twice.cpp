#include <bits/stdc++.h>
#include <bits/stdc++.h>

int main() {
#ifndef ONLINE_JUDGE
    freopen("input.txt", "r", stdin);
#endif
    int n;
    std::cin >> n;
    std::cout << 2 * n;
}
