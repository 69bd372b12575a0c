#include <lockstow/net/detail/desync/desync_search.hpp>

namespace lockstow::net {

void DesyncSearch::restart(Frame base) {
    base_ = base;
    history_sent_ = evidence_sent_ = sorted_ = decided_ = false;
    own_snapshot_.reset();
    running_hashes_.clear();
    verdict_ = {};
    awaited_.clear();
    for (const Member& member : context_.roster.members) awaited_.push_back(member.peer);
    deadline_ = context_.now + 4 * context_.settings.drop_after;
}

void DesyncSearch::update() {
    const Roster& roster = context_.roster;
    if (roster.phase != Phase::desync_search) return;
    for (const PeerId peer : awaited_) {
        // Evidence with a snapshot may take any time to come, as long as it keeps coming.
        const std::optional<Download> coming = sorted_ ? context_.courier.progress(peer) : std::nullopt;
        if (!coming) continue;
        const Time allowed = asked_at_ + time_allowed_for(coming->received_bytes);
        deadline_ = std::max(deadline_, std::min(context_.now, allowed) + 4 * context_.settings.drop_after);
    }
    const Timeline& timeline = context_.timeline;
    // One for whom the match has ended needs the inputs all the same, in case it is wrong.
    const Frame reached = timeline.end() != no_limit ? timeline.inputs().known() : timeline.confirmed();
    if (!history_sent_ && reached >= *roster.stop) {
        history_sent_ = true;
        HashHistory history{roster.view, {}};
        for (Frame frame = base_; frame < *roster.stop; ++frame) {
            history.running_hashes.push_back(timeline.running_hash(std::min(frame + 1, timeline.confirmed())));
        }
        context_.is_host() ? receive(context_.self, history) : context_.send(roster.host(), history);
    }
    if (sorted_ && !decided_) prepare_verdict();
}

void DesyncSearch::prepare_verdict() {
    WorkBudget budget;
    if (own_snapshot_) {
        if (!own_snapshot_->advance(budget)) return;
        // Without a snapshot that can be sent, the match stops.
        verdict_.snapshot = own_snapshot_->packed();
        own_snapshot_.reset();
    }
    decided_ = awaited_.empty() && context_.prepare_report(verdict_, budget);
}

std::span<const PeerId> DesyncSearch::overdue() const {
    if (context_.roster.phase != Phase::desync_search || context_.now < deadline_) return {};
    return awaited_;
}

void DesyncSearch::receive(PeerId from, const HashHistory& history) {
    if (!context_.is_host() || !in_progress(history.view) || sorted_) return;
    if (history.running_hashes.size() != *context_.roster.stop - base_ || std::erase(awaited_, from) == 0) return;
    running_hashes_[from] = history.running_hashes;
    if (!awaited_.empty()) return;
    sorted_ = true;
    sort_sides();
    request_evidence();
}

void DesyncSearch::sort_sides() {
    const std::vector<Hash>& own = running_hashes_[context_.self];
    std::size_t first_bad = own.size();
    for (const auto& [peer, running_hashes] : running_hashes_) {
        const auto same = std::mismatch(own.begin(), own.end(), running_hashes.begin()).first - own.begin();
        first_bad = std::min(first_bad, static_cast<std::size_t>(same));
    }
    if (first_bad == own.size()) return;

    verdict_.frame = base_ + static_cast<std::uint32_t>(first_bad);
    std::vector<Side>& sides = verdict_.sides;
    for (const Member& member : context_.roster.members) {
        const auto side = std::find_if(sides.begin(), sides.end(), [&](const Side& one) {
            return running_hashes_[one.peers.front()][first_bad] == running_hashes_[member.peer][first_bad];
        });
        (side == sides.end() ? sides.emplace_back() : *side).peers.push_back(member.peer);
    }
    // The host's side came first, and stands unless another is a majority.
    const auto most = std::find_if(sides.begin(), sides.end(),
                                   [&](const Side& side) { return 2 * side.peers.size() > running_hashes_.size(); });
    verdict_.majority = most != sides.end();
    if (verdict_.majority) std::rotate(sides.begin(), most, most + 1);
    verdict_.running_hash = running_hashes_[sides.front().peers.front()].back();
}

void DesyncSearch::request_evidence() {
    asked_at_ = context_.now;
    deadline_ = context_.now + 4 * context_.settings.drop_after;
    for (const Side& side : verdict_.sides) awaited_.push_back(side.peers.front());
    for (const Side& side : verdict_.sides) {
        const bool source =
            &side == &verdict_.sides.front() && context_.roster.policy.on_desync == OnDesync::resynchronise;
        const EvidenceRequest request{context_.roster.view, verdict_.frame, source};
        const PeerId representative = side.peers.front();
        if (representative != context_.self) {
            context_.send(representative, request);
            continue;
        }
        receive(representative, answer(request));
        if (source && verdict_.snapshot_frame > verdict_.frame)
            own_snapshot_.emplace(context_.game.store(), verdict_.snapshot_frame);
    }
}

Evidence DesyncSearch::answer(const EvidenceRequest& request) {
    Evidence evidence{request.view, context_.own_evidence(request.frame), {}};
    if (!request.with_snapshot) return evidence;
    evidence.snapshot_frame = context_.timeline.confirmed();
    evidence.result = context_.timeline.result_before(evidence.snapshot_frame);
    return evidence;
}

void DesyncSearch::receive(PeerId from, const EvidenceRequest& request) {
    if (from != context_.roster.host() || !in_progress(request.view) || !history_sent_) return;
    evidence_sent_ = true;
    Evidence evidence = answer(request);
    if (request.with_snapshot) {
        // The host waits only so long, and nobody else has anything to do meanwhile.
        StatePacker packer(context_.game.store(), evidence.snapshot_frame);
        WorkBudget budget = WorkBudget::unlimited();
        packer.advance(budget);
        evidence.snapshot = packer.packed();
    }
    context_.send(from, std::move(evidence));
}

void DesyncSearch::withdraw_evidence() {
    if (std::exchange(evidence_sent_, false)) context_.courier.cancel(context_.roster.host());
}

void DesyncSearch::receive(PeerId from, const Evidence& evidence) {
    if (!in_progress(evidence.view) || !sorted_ || std::erase(awaited_, from) == 0) return;
    for (Side& side : verdict_.sides) {
        if (side.peers.front() != from) continue;
        side.evidence = evidence.frame;
        const Frame stop = *context_.roster.stop;
        const bool fits = evidence.snapshot_frame > verdict_.frame &&
                          (evidence.result ? evidence.snapshot_frame <= stop : evidence.snapshot_frame == stop);
        if (&side != &verdict_.sides.front() || !fits) continue;
        verdict_.snapshot = evidence.snapshot;
        verdict_.snapshot_frame = evidence.snapshot_frame;
        verdict_.result = evidence.result;
    }
}

}  // namespace lockstow::net
