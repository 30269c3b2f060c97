#include <bits/stdc++.h>
using namespace std;

int main() {
    int rounds;
    cin >> rounds;
    while (rounds--) {
        for (int low = 1, high = 1000000000;;) {
            int middle = low + (high - low) / 2;
            cout << middle << endl;
            char reply;
            if (!(cin >> reply) || reply == '=') break;
            if (reply == '<') high = middle - 1; else low = middle + 1;
        }
    }
}
