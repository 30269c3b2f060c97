#include <bits/stdc++.h>
using namespace std;

int main() {
    int colours, bag;
    cin >> colours >> bag;
    int bags = 0;
    while (colours--) {
        int solvers;
        cin >> solvers;
        bags += (solvers + bag - 1) / bag;
    }
    cout << bags << "\n";
}
