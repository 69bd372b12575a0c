#include <lockstow/net/detail/membership/roster.hpp>

#include <algorithm>

namespace lockstow::net {

const Member* Roster::member(PeerId peer) const {
    const auto found =
        std::find_if(members.begin(), members.end(), [&](const Member& one) { return one.peer == peer; });
    return found == members.end() ? nullptr : &*found;
}

std::vector<Player> Roster::seats_of(PeerId peer) const {
    std::vector<Player> result;
    for (std::size_t seat = 0; seat < seats.size(); ++seat) {
        if (seats[seat].occupied && seats[seat].owner == peer) result.push_back({static_cast<std::uint8_t>(seat)});
    }
    return result;
}

bool Roster::well_formed(std::uint8_t players) const {
    if (seats.size() != players || members.empty() || members.size() > players + 1U) return false;
    if (speed_percent < min_speed_percent || speed_percent > max_speed_percent) return false;
    if (stop.has_value() != (paused || phase != Phase::running)) return false;
    const auto owned = [&](const Seat& seat) { return !seat.occupied || member(seat.owner) != nullptr; };
    const auto proper = [&](const Member& one) {
        return one.peer && member(one.peer) == &one && (one.peer == host() || !seats_of(one.peer).empty());
    };
    return std::all_of(seats.begin(), seats.end(), owned) && std::all_of(members.begin(), members.end(), proper);
}

}  // namespace lockstow::net
