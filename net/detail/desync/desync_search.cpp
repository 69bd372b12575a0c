#include <lockstow/net/detail/desync/desync_search.hpp>
#include <lockstow/replay/detail/format/compress.hpp>

namespace lockstow::net {

void DesyncSearch::restart(Frame base) {
    base_ = base;
    testified_ = sorted_ = false;
    chains_.clear();
    ruling_ = {};
    awaited_.clear();
    for (const Member& member : node_.roster.members) awaited_.push_back(member.peer);
    deadline_ = node_.now + 4 * node_.settings.drop_after;
}

void DesyncSearch::update() {
    const Roster& roster = node_.roster;
    if (roster.phase != Phase::inquiry) return;
    if (!testified_ && node_.timeline.confirmed() >= *roster.stop) {
        testified_ = true;
        Testimony testimony{roster.view, {}};
        for (Frame frame = base_; frame < *roster.stop; ++frame) {
            testimony.chains.push_back(node_.timeline.chain(frame + 1));
        }
        node_.is_host() ? receive(node_.self, testimony) : node_.send(roster.host(), testimony);
    }
    if (!node_.is_host() || node_.now < deadline_) return;
    for (const PeerId peer : awaited_) {
        if (Link* const link = mesh_.find(peer); link != nullptr && link->exit == Exit::none) link->exit = Exit::silent;
    }
}

void DesyncSearch::receive(PeerId from, const Testimony& testimony) {
    if (!node_.is_host() || !in_progress(testimony.view) || sorted_) return;
    if (testimony.chains.size() != *node_.roster.stop - base_ || std::erase(awaited_, from) == 0) return;
    chains_[from] = testimony.chains;
    if (!awaited_.empty()) return;
    sorted_ = true;
    sort_sides();
    summon();
}

void DesyncSearch::sort_sides() {
    const std::vector<Hash>& own = chains_[node_.self];
    std::size_t first_bad = own.size();
    for (const auto& [peer, chains] : chains_) {
        const auto same = std::mismatch(own.begin(), own.end(), chains.begin()).first - own.begin();
        first_bad = std::min(first_bad, static_cast<std::size_t>(same));
    }
    if (first_bad == own.size()) return;

    ruling_.frame = base_ + static_cast<std::uint32_t>(first_bad);
    std::vector<Side>& sides = ruling_.sides;
    for (const Member& member : node_.roster.members) {
        const auto side = std::find_if(sides.begin(), sides.end(), [&](const Side& one) {
            return chains_[one.peers.front()][first_bad] == chains_[member.peer][first_bad];
        });
        (side == sides.end() ? sides.emplace_back() : *side).peers.push_back(member.peer);
    }
    // The host's side came first, and stands unless another is a majority.
    const auto most = std::find_if(sides.begin(), sides.end(),
                                   [&](const Side& side) { return 2 * side.peers.size() > chains_.size(); });
    ruling_.majority = most != sides.end();
    if (ruling_.majority) std::rotate(sides.begin(), most, most + 1);
    ruling_.chain = chains_[sides.front().peers.front()].back();
}

void DesyncSearch::summon() {
    deadline_ = node_.now + 4 * node_.settings.drop_after;
    for (const Side& side : ruling_.sides) awaited_.push_back(side.peers.front());
    for (const Side& side : ruling_.sides) {
        const bool source = &side == &ruling_.sides.front() && node_.roster.policy.on_desync == OnDesync::resynchronise;
        const EvidenceRequest summons{node_.roster.view, ruling_.frame, source};
        const PeerId witness = side.peers.front();
        witness == node_.self ? receive(witness, answer(summons)) : node_.send(witness, summons);
    }
}

Evidence DesyncSearch::answer(const EvidenceRequest& summons) {
    Evidence evidence{summons.view, node_.packed_evidence(summons.frame), {}};
    if (!summons.with_snapshot) return evidence;
    // Without a snapshot that can be sent, the match stops.
    if (const Bytes state = node_.timeline.snapshot(); state.size() <= max_snapshot_size)
        evidence.snapshot = compress(state);
    if (evidence.snapshot.size() > max_packed_snapshot_size) evidence.snapshot = Bytes();
    return evidence;
}

void DesyncSearch::receive(PeerId from, const EvidenceRequest& summons) {
    if (from == node_.roster.host() && in_progress(summons.view) && testified_) node_.send(from, answer(summons));
}

void DesyncSearch::receive(PeerId from, const Evidence& evidence) {
    if (!in_progress(evidence.view) || !sorted_ || std::erase(awaited_, from) == 0) return;
    for (Side& side : ruling_.sides) {
        if (side.peers.front() != from) continue;
        side.evidence = evidence.frame;
        if (&side == &ruling_.sides.front()) ruling_.snapshot = evidence.snapshot;
    }
}

}  // namespace lockstow::net
