#include <lockstow/net/enet/detail/path.hpp>

#include <sodium.h>

#include <utility>

namespace lockstow::net {

namespace {

constexpr std::size_t max_candidates = 6;
constexpr Time eager_probing = std::chrono::seconds(2);
constexpr Time eager_probe_interval = std::chrono::milliseconds(100);
constexpr Time probe_interval = std::chrono::seconds(1);
/// Three packets in a row, on a connection that has nothing to say.
constexpr Time route_silence = std::chrono::milliseconds(800);

}  // namespace

bool Path::is_alive(Time now) const { return route_.is_direct() && now - heard_at_ <= route_silence; }

void Path::add_candidate(const Route& route, Time now) {
    if (!route.address || route.address == route_.address) return;
    for (Candidate& candidate : candidates_) {
        if (candidate.probe.route.address != route.address) continue;
        candidate.probe.route = route;
        candidate.probe_at = std::min(candidate.probe_at, now + eager_probe_interval);
        return;
    }
    if (candidates_.size() == max_candidates) candidates_.erase(candidates_.begin());
    Candidate& candidate = candidates_.emplace_back(Candidate{{route}, now, now + eager_probing});
    randombytes_buf(&candidate.probe.token, sizeof candidate.probe.token);
}

void Path::heard(const Route& route, bool newest, bool is_probe, Time now) {
    if (!route.is_direct()) return;
    if (route.address != route_.address) {
        if (newest || is_probe) add_candidate(route, now);
    } else if (!is_probe) {
        heard_at_ = now;
        if (newest) route_.from = route.from;
    }
}

bool Path::take_echo(std::uint64_t token, Time now) {
    const auto found = std::find_if(candidates_.begin(), candidates_.end(),
                                    [&](const Candidate& candidate) { return candidate.probe.token == token; });
    if (found == candidates_.end()) return false;
    // Where two routes work, each end could keep moving to the one that the other has just left. So one end waits.
    if (route_.is_direct() && now - heard_at_ < (dialled_ ? 3 : 1) * eager_probe_interval / 2) return false;
    route_ = found->probe.route;
    heard_at_ = now;
    candidates_.erase(found);
    return true;
}

bool Path::fall_back(PeerId peer, Time now) {
    if (!route_.is_direct() || is_alive(now)) return false;
    add_candidate(std::exchange(route_, Route::through_server(peer)), now);
    return true;
}

std::optional<Path::Probe> Path::next_probe(Time now) {
    if (candidates_.empty()) return std::nullopt;
    if (is_alive(now)) std::erase_if(candidates_, [&](const Candidate& one) { return now > one.eager_until; });
    for (Candidate& candidate : candidates_) {
        if (now < candidate.probe_at) continue;
        candidate.probe_at = now + (now < candidate.eager_until ? eager_probe_interval : probe_interval);
        return candidate.probe;
    }
    return std::nullopt;
}

}  // namespace lockstow::net
