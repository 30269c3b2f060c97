// Dijkstra's algorithm on a graph that it makes from a seed. Prints the sum of the distances from vertex 0.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    unsigned seed;
    cin >> n >> seed;
    mt19937 random(seed);
    vector<vector<pair<int, int>>> edges(n);
    for (int from = 0; from < n; from++) {
        edges[from].push_back({(from + 1) % n, 1000});
        for (int k = 0; k < 4; k++) edges[from].push_back({random() % n, random() % 1000});
    }
    vector<long long> distance(n, -1);
    priority_queue<pair<long long, int>> queue;
    queue.push({0, 0});
    while (!queue.empty()) {
        auto [negated, at] = queue.top();
        queue.pop();
        if (distance[at] >= 0) continue;
        distance[at] = -negated;
        for (auto [to, length] : edges[at])
            if (distance[to] < 0) queue.push({negated - length, to});
    }
    cout << accumulate(distance.begin(), distance.end(), 0LL) << "\n";
}
