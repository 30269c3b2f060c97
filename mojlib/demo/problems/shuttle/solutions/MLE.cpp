#include <bits/stdc++.h>
using namespace std;

int main() {
    long long stops, rides;
    cin >> stops >> rides;
    vector<long long> at(rides + 1);
    for (long long ride = 1; ride <= rides; ride++) {
        at[ride] = (at[ride - 1] + ride) % stops;
    }
    cout << at[rides] << "\n";
}
