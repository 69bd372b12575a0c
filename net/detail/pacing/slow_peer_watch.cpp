#include <lockstow/net/detail/pacing/slow_peer_watch.hpp>

namespace lockstow::net {

namespace {

constexpr Time judged_period = std::chrono::seconds(2);
/// A longer round trip is the guest's own slowness.
constexpr Time max_excused_round_trip = std::chrono::milliseconds(500);

}  // namespace

PeerId SlowPeerWatch::update(Time elapsed) {
    const Roster& roster = context_.roster;
    if (roster.policy.roster_from_server || roster.phase != Phase::running ||
        context_.vouched >= context_.rest_frame()) {
        start_period();
        return {};
    }
    const Link* const behind = furthest_behind();
    if (context_.fence || behind == nullptr) return {};
    // Nobody is slow for waiting on a long commit, as after a desync.
    if (behind->view < roster.view && context_.courier.is_moving(behind->member.peer)) {
        start_period();
        return {};
    }
    length_ += elapsed;
    attainable_ += attainable(elapsed);
    accounts_[behind->seats.front().value].awaited += elapsed;
    if (length_ < judged_period || behind->heard != context_.now) return {};
    const PeerId too_slow = judge_period();
    start_period();
    return too_slow;
}

Time SlowPeerWatch::length_of(std::uint32_t frames) const {
    return Time(1'000'000) * context_.terms.frame_rate.seconds / context_.terms.frame_rate.frames * frames;
}

void SlowPeerWatch::start_period() {
    first_ = context_.vouched;
    length_ = attainable_ = {};
    for (std::size_t seat = 0; seat < context_.setup.players; ++seat) {
        accounts_[seat].awaited = {};
        if (!context_.roster.seats[seat].occupied) accounts_[seat].slow = {};
    }
}

// A guest that only waits for another has sent inputs past that one's.
const Link* SlowPeerWatch::furthest_behind() const {
    const Timeline& timeline = context_.timeline;
    const bool has_all_inputs = timeline.confirmed() >= std::min(context_.rest_frame(), context_.wait_frame());
    const auto reached = [&](const Link& link) {
        return has_all_inputs ? link.vouched : timeline.inputs().end(link.seats.front());
    };
    const Link* behind = nullptr;
    for (const Link& link : mesh_.links()) {
        if (link.excluded || link.seats.empty()) continue;
        if (behind == nullptr || reached(link) < reached(*behind)) behind = &link;
    }
    return behind;
}

// No guest is to blame for a speed over 100%, for the host's own long updates, or for a delay too short for the links.
Time SlowPeerWatch::attainable(Time elapsed) const {
    Time round_trip{};
    for (const Link& link : mesh_.links()) round_trip = std::max(round_trip, link.latency.round_trip());
    const Time frame = length_of(1);
    // Two guests may have to talk through the host.
    const int legs = mesh_.links().size() > 1 ? 2 : 1;
    const Time cycle = legs * std::min(round_trip, max_excused_round_trip) + 2 * (elapsed + frame);
    const Time covered = 2 * frame * (context_.stats.delay_frames + context_.settings.prediction_frames + 1);
    return std::min(elapsed * std::min(context_.speed_percent(), 100U) / 100,
                    elapsed * covered.count() / cycle.count());
}

PeerId SlowPeerWatch::judge_period() {
    const MatchPolicy& policy = context_.roster.policy;
    // A period may end just before a frame does, so one is added.
    const Time played = length_of(context_.vouched - first_ + 1);
    if (100 * played >= policy.slow_percent * attainable_) {
        for (Account& account : accounts_) account.slow = std::max(account.slow - judged_period / 2, Time{});
        return {};
    }
    Account* const worst = &*std::max_element(accounts_.begin(), accounts_.end(),
                                              [](const Account& a, const Account& b) { return a.awaited < b.awaited; });
    worst->slow += judged_period;
    if (worst->slow < std::chrono::seconds(policy.slow_seconds)) return {};
    worst->slow = {};
    return context_.roster.seats[static_cast<std::size_t>(worst - accounts_.data())].owner;
}

}  // namespace lockstow::net
