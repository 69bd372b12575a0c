#include <lockstow/sim/core/game.hpp>
#include <lockstow/sim/core/table.hpp>

#include <cstdio>

namespace {

struct Count {
    std::uint64_t frames = 0;

    LOCKSTOW_SERIALIZE(frames)
};

struct Counter final : lockstow::Game {
    explicit Counter(const lockstow::MatchSetup& /*setup*/) {}
    [[nodiscard]] lockstow::GameInfo info() const override { return {.id = "counter"}; }
    void step(const lockstow::Inputs& /*inputs*/) override { ++count.edit().frames; }

    lockstow::Single<Count> count{store(), "count"};
};

}  // namespace

int main() {
    const auto game = lockstow::make_game<Counter>({});
    const std::array<lockstow::Input, 1> seats{};
    const lockstow::Hash first = (*game)->advance({seats});
    const lockstow::Hash second = (*game)->advance({seats});
    std::puts(lockstow::hash_to_string(second).c_str());
    return first != second && (*game)->store().rewind({1}) && (*game)->store().hash() == first ? 0 : 1;
}
