#include <bits/stdc++.h>
using namespace std;

int main() {
    int slips;
    cin >> slips;
    for (int slip = 1; slip <= slips; slip++) {
        string password;
        cin >> password;
        auto kept = unique(password.begin(), password.end());
        cout << "Slip " << slip << ": " << password.end() - kept << "\n";
    }
}
