#pragma once

#include <lockstow/net/detail/session_context.hpp>

namespace lockstow::net {

/// Finds the first bad frame of a desync, while the match is stopped. Every member sends its running hashes; the host
/// finds where they part, and requests that frame from one peer of each side. Each new view starts it over.
class DesyncSearch {
public:
    explicit DesyncSearch(SessionContext& context) : context_(context) {}

    void restart(Frame base);
    void update();

    void receive(PeerId from, const HashHistory& history);
    void receive(PeerId from, const EvidenceRequest& request);
    void receive(PeerId from, const Evidence& evidence);

    /// Call it before a promise. The next view has no use for this member's evidence, and the round must not wait
    /// behind it.
    void withdraw_evidence();

    /// On the host: the members whose answers are so late that they should be dropped.
    [[nodiscard]] std::span<const PeerId> overdue() const;
    /// On the host, once all is in. It has no sides if the running hashes turned out to agree.
    [[nodiscard]] const DesyncVerdict* verdict() const { return sorted_ && awaited_.empty() ? &verdict_ : nullptr; }

private:
    [[nodiscard]] bool in_progress(View view) const {
        return context_.roster.phase == Phase::desync_search && view == context_.roster.view;
    }
    [[nodiscard]] Evidence answer(const EvidenceRequest& request);
    void sort_sides();
    void request_evidence();

    SessionContext& context_;
    Frame base_;
    bool history_sent_ = false;
    bool evidence_sent_ = false;
    bool sorted_ = false;
    std::map<PeerId, std::vector<Hash>> running_hashes_;
    std::vector<PeerId> awaited_;
    Time asked_at_{};
    Time deadline_{};
    DesyncVerdict verdict_;
};

}  // namespace lockstow::net
