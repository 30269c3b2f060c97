#include <bits/stdc++.h>
using namespace std;

int main() {
    long long stops, rides, at = 0;
    cin >> stops >> rides;
    for (long long ride = 1; ride <= rides; ride++) {
        at = (at + ride) % stops;
    }
    cout << at << "\n";
}
