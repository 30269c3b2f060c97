"""Sources for one problem, shortest paths, written in different ways."""

HEAP = """#include <bits/stdc++.h>
using namespace std;

vector<pair<int, int>> edges[100005];
long long dist[100005];

void search(int start, int n) {
    for (int i = 1; i <= n; i++) dist[i] = 1e18;  // unreached
    priority_queue<pair<long long, int>> open;
    dist[start] = 0;
    open.push({0, start});
    while (!open.empty()) {
        auto [cost, at] = open.top();
        open.pop();
        if (-cost > dist[at]) continue;
        for (auto [to, length] : edges[at]) {
            if (dist[at] + length < dist[to]) {
                dist[to] = dist[at] + length;
                open.push({-dist[to], to});
            }
        }
    }
}

int main() {
    int n, m;
    cin >> n >> m;
    for (int i = 0; i < m; i++) {
        int a, b, c;
        cin >> a >> b >> c;
        edges[a].push_back({b, c});
    }
    search(1, n);
    for (int i = 1; i <= n; i++) cout << dist[i] << " ";
}
"""
RELAXING = """#include <cstdio>
struct Edge { int from, to; long long weight; } all[200005];
long long best[100005];
int main() {
    int towns, roads;
    scanf("%d %d", &towns, &roads);
    for (int r = 0; r < roads; ++r) scanf("%d %d %lld", &all[r].from, &all[r].to, &all[r].weight);
    for (int t = 2; t <= towns; ++t) best[t] = 1LL << 60;
    for (bool changed = true; changed;) {
        changed = false;
        for (Edge *e = all; e != all + roads; ++e)
            if (best[e->to] > best[e->from] + e->weight) best[e->to] = best[e->from] + e->weight, changed = true;
    }
    for (int t = 1; t <= towns; ++t) printf("%lld ", best[t]);
}
"""
PYTHON = '''import heapq

def search(graph, start):
    """Dijkstra."""
    dist = {start: 0}
    heap = [(0, start)]
    while heap:
        cost, at = heapq.heappop(heap)
        if cost > dist[at]:  # stale
            continue
        for to, length in graph[at]:
            if to not in dist or cost + length < dist[to]:
                dist[to] = cost + length
                heapq.heappush(heap, (dist[to], to))
    return dist

n, m = map(int, input().split())
graph = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b, c = map(int, input().split())
    graph[a].append((b, c))
print(*(cost for _, cost in sorted(search(graph, 1).items())), sep='#')
'''
TEMPLATE = "".join(
    f"template <class T> T helper{n}(T a, T b) {{ return a % {n} ? a * {n} + b / {n} : (b - {n}) ^ {n}; }}\n"
    for n in range(2, 40)
)
