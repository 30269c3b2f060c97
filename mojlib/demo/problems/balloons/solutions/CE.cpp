#include <bits/stdc++.h>
using namespace std;

int main() {
    int colours, bag;
    cin >> colours >> bag;
    long long bags = 0;
    while (colours--) {
        long long solvers;
        cin >> solver;
        bags += (solvers + bag - 1) / bag;
    }
    cout << bags << "\n";
}
