#include "mixed_state.hpp"

#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/struct_object.hpp>

#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

namespace lockstow::fuzz {

struct MixedState::Arena {
    std::vector<test::Unit> units{1};
    std::vector<std::vector<std::uint8_t>> grid{{1}, {}};
    std::vector<bool> flags{true};
    std::map<std::string, std::int64_t> scores;
    std::set<std::uint16_t> seen;
    std::optional<Frame> ended;
    std::variant<std::int8_t, std::string> choice;
    std::unique_ptr<test::Order> order;
    /// Attached on its own, and described in part.
    struct Plain {
        std::array<test::Unit, 2> units;
        std::uint64_t unnamed = 1;
        double heat = 0.5;

        LOCKSTOW_SERIALIZE(units, heat)
    } plain;

    template <class Archive>
    void serialize(Archive& archive, std::uint32_t /*version*/) {
        archive(CEREAL_NVP(units), CEREAL_NVP(grid), CEREAL_NVP(flags), CEREAL_NVP(scores), CEREAL_NVP(seen),
                CEREAL_NVP(ended), CEREAL_NVP(choice), CEREAL_NVP(order));
    }
};

MixedState::MixedState() : arena_(std::make_unique<Arena>()) {
    attach_object(store(), "arena", *arena_);
    attach_struct_for_one_build(store(), "plain", arena_->plain);
    store().start();
}

MixedState::~MixedState() = default;

Hash MixedState::play_frame() {
    const Frame now = store().frame();
    arena_->scores["red"] = now.value;
    arena_->seen.insert(now.value % 2);
    arena_->ended = now;
    ++arena_->plain.unnamed;
    if (now.value % 3 == 0) arena_->choice = "late";
    if (now.value % 3 == 1) arena_->order = std::make_unique<test::Order>();
    return tables_.play_frame(1);
}

}  // namespace lockstow::fuzz
