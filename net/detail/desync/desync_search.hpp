#pragma once

#include <lockstow/net/detail/session_context.hpp>

namespace lockstow::net {

/// Finds the first bad frame of a desync, while the match is stopped. Every member sends its running hashes; the host
/// finds where they part, and requests that frame from one peer of each side. The host spreads its own snapshot and
/// report over as many updates as they take, and only then has a verdict. Each new view starts it over.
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
    [[nodiscard]] const DesyncVerdict* verdict() const { return decided_ ? &verdict_ : nullptr; }

private:
    [[nodiscard]] bool in_progress(View view) const {
        return context_.roster.phase == Phase::desync_search && view == context_.roster.view;
    }
    /// All of the answer but the snapshot's bytes.
    [[nodiscard]] Evidence answer(const EvidenceRequest& request);
    void sort_sides();
    void request_evidence();
    void prepare_verdict();

    SessionContext& context_;
    Frame base_;
    bool history_sent_ = false;
    bool evidence_sent_ = false;
    bool sorted_ = false;
    bool decided_ = false;
    std::map<PeerId, std::vector<Hash>> running_hashes_;
    std::vector<PeerId> awaited_;
    Time asked_at_{};
    Time deadline_{};
    DesyncVerdict verdict_;
    std::optional<StatePacker> own_snapshot_;  ///< the host's, while it is being made
};

}  // namespace lockstow::net
