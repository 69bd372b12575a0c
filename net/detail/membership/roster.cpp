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

void Roster::ban(const Ban& added) {
    constexpr std::size_t max_bans = 1024;
    for (Seat& one : seats) one.reserved &= one.owner != added.peer;
    for (Ban& known : bans) {
        if (known.peer != added.peer) continue;
        known.barred |= added.barred;
        return;
    }
    if (bans.size() >= max_bans) bans.erase(bans.begin());
    bans.push_back(added);
}

void Roster::seat(Player player, PeerId peer, Frame from) {
    Seat& taken = seats[player.value];
    if (taken.owner != peer) taken = {peer, false, false, from, taken.until, taken.vacated};
    taken.occupied = true;
    taken.reserved = false;
    taken.from = from;
    std::erase_if(bans, [&](const Ban& one) { return one.peer == peer && !one.barred; });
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
