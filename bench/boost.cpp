// The peer of bench/trips.py: Boost's r_c_shortest_paths for a battery.
//
// Input: the nodes, edges, chargers and cap; a line for each edge (from, to, cost, length); the
// chargers; and then a line for each trip (start, goal, health, guided, most seconds).
// Output: a line for each trip, with its seconds and its length, which is nan if time ran out.

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/r_c_shortest_paths.hpp>
#include <boost/graph/reverse_graph.hpp>
#include <chrono>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <tuple>
#include <vector>

struct Edge {
    int number;
    long cost;
    double length;
};
using Graph =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, boost::no_property, Edge>;
using Clock = std::chrono::steady_clock;

static double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

// Boost takes the least first. `key` is the length so far, plus what is known of the rest.
struct Used {
    double key, length;
    long charge;
    bool operator<(const Used& other) const {
        return std::tie(key, other.charge) < std::tie(other.key, charge);
    }
    bool operator==(const Used& other) const { return key == other.key && charge == other.charge; }
};

struct Watcher : boost::default_r_c_shortest_paths_visitor {
    std::size_t goal;
    Clock::time_point start;
    double most_seconds, *length;
    unsigned turns = 0;
    template <class Label> void on_label_popped(const Label& label, const Graph&) {
        if (label.resident_vertex == goal) *length = label.cumulated_resource_consumption.length;
    }
    template <class Queue> bool on_enter_loop(const Queue&, const Graph&) {
        return ++turns % 1024 != 0 || seconds_since(start) < most_seconds;
    }
};

int main() {
    std::size_t nodes, edges, chargers, from, to;
    long cap, health;
    std::cin >> nodes >> edges >> chargers >> cap;
    Graph graph(nodes);
    for (Edge edge{}; edge.number < int(edges); edge.number++) {
        std::cin >> from >> to >> edge.cost >> edge.length;
        add_edge(from, to, edge, graph);
    }
    std::vector<char> is_charger(nodes);
    while (chargers-- && std::cin >> to) is_charger[to] = true;

    bool is_guided;
    double most_seconds;
    while (std::cin >> from >> to >> health >> is_guided >> most_seconds) {
        const auto start = Clock::now();
        std::vector<double> rest(nodes);
        if (is_guided) {
            const auto back = boost::make_reverse_graph(graph);
            const auto lengths = get(&Edge::length, back);
            dijkstra_shortest_paths(back, to, boost::weight_map(lengths).distance_map(rest.data()));
        }
        const auto extend = [&](const Graph&, Used& next, const Used& last, auto edge) {
            const auto node = target(edge, graph);
            const long charge = std::min(cap, last.charge - graph[edge].cost);
            const double length = last.length + graph[edge].length;
            next = {length + rest[node], length, is_charger[node] ? cap : charge};
            return charge >= 0;
        };
        const auto beats = [](const Used& one, const Used& other) {
            return one.length <= other.length && one.charge >= other.charge;
        };
        std::vector<Graph::edge_descriptor> path;
        Used first{rest[from], 0, is_charger[from] ? cap : health}, last;
        double length = NAN;
        r_c_shortest_paths(graph, get(boost::vertex_index, graph), get(&Edge::number, graph), from, to,
                           path, last, first, extend, beats, std::allocator<int>(),
                           Watcher{{}, to, start, most_seconds, &length});
        std::cout << std::setprecision(15) << seconds_since(start) << ' ' << length << std::endl;
    }
}
