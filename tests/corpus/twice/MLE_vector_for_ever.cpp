#include <bits/stdc++.h>

int main() {
    for (std::vector<int> values;;) values.push_back(1);
}
