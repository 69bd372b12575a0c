#pragma once

#include <lockstow/net/detail/mesh.hpp>

namespace lockstow::net {

/// Finds the first bad frame of a desync, while the match is stopped. Every member testifies with its chains; the
/// host finds where they part, and summons the frame from one peer of each side. Each new view starts it over.
class DesyncSearch {
public:
    DesyncSearch(Node& node, Mesh& mesh) : node_(node), mesh_(mesh) {}

    void restart(Frame base);
    void update();

    void receive(PeerId from, const Testimony& testimony);
    void receive(PeerId from, const EvidenceRequest& summons);
    void receive(PeerId from, const Evidence& evidence);

    /// On the host, once all is in. It has no sides if the chains turned out to agree.
    [[nodiscard]] const Ruling* ruling() const { return sorted_ && awaited_.empty() ? &ruling_ : nullptr; }

private:
    [[nodiscard]] bool in_progress(View view) const {
        return node_.roster.phase == Phase::inquiry && view == node_.roster.view;
    }
    [[nodiscard]] Evidence answer(const EvidenceRequest& summons);
    void sort_sides();
    void summon();

    Node& node_;
    Mesh& mesh_;
    Frame base_;
    bool testified_ = false;
    bool sorted_ = false;
    std::map<PeerId, std::vector<Hash>> chains_;
    std::vector<PeerId> awaited_;
    Time deadline_{};
    Ruling ruling_;
};

}  // namespace lockstow::net
