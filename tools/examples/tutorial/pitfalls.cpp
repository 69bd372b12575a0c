// The code of docs/determinism.md. Each pitfall is a game, and the program fails unless `selftest` catches it with the
// check that the page names, and passes the game that avoids them all.

#include <lockstow/replay/recorder.hpp>
#include <lockstow/replay/selftest.hpp>
#include <lockstow/sim/core/table.hpp>
#include <lockstow/sim/core/vec2.hpp>

#include <algorithm>
#include <iostream>

using namespace lockstow;

namespace {

struct Unit {
    Vec2 position;
    std::int64_t health = 100;
    LOCKSTOW_SERIALIZE(position, health)
};

struct Arena : Game {
    explicit Arena(const MatchSetup& setup) {
        dice.edit() = Random::stream(setup.seed, "dice");
        for (std::uint32_t id = 1; id <= 3; ++id) units.insert(id);
    }
    [[nodiscard]] GameInfo info() const override { return {.id = "lockstow.pitfalls"}; }

    Table<std::uint32_t, Unit> units{store(), "units"};
    Single<Random> dice{store(), "dice"};
};

struct HiddenMember final : Arena {
    using Arena::Arena;

    std::uint32_t cooldown = 0;  // Wrong: a rollback does not rewind this, and a late joiner does not get it.
    void step(const Inputs& /*inputs*/) override {
        if (++cooldown % 5 == 0) units.edit(1).health -= 10;
    }
};

struct Global final : Arena {
    using Arena::Arena;

    void step(const Inputs& /*inputs*/) override {
        static std::uint32_t next_id = 100;  // Wrong: every game in the process shares this.
        units.insert(next_id++);
    }
};

struct KeptReference final : Arena {
    using Arena::Arena;

    Unit* boss = &units.edit(1);  // Wrong: writes through this escape the hash and the journal.
    void step(const Inputs& /*inputs*/) override { boss->health += 1; }
};

struct Sound final : Arena {
    using Arena::Arena;

    void step(const Inputs& /*inputs*/) override {
        Random& random = dice.edit();
        const Fixed x = Fixed::from_int(random.between(-5, 5));
        const Fixed y = Fixed::from_int(random.between(-5, 5));
        units.edit(1).position = {x, y};

        std::vector<std::uint32_t> targets{1, 2, 3};
        std::sort(targets.begin(), targets.end(), [&](std::uint32_t a, std::uint32_t b) {
            return std::pair(units[a].health, a) < std::pair(units[b].health, b);
        });
        units.edit(targets.back()).health -= 1;
    }
};

template <class G>
bool is_caught_by(std::string_view pitfall, std::optional<SelfCheck> expected) {
    const MatchSetup setup;
    const std::unique_ptr<G> game = *make_game<G>(setup);
    Bytes bytes;
    Recorder recorder(memory_sink(bytes), ReplayHeader::of(*game, setup), game->store());
    const std::array<Input, 1> seats{};
    for (int frame = 0; frame < 30; ++frame) {
        game->advance(Inputs(seats));
        recorder.record(Inputs(seats));
    }
    LOCKSTOW_ASSERT(recorder.finish());

    const SelftestResult result = *selftest(*Replay::from_bytes(bytes), Engine{factory_of<G>()});
    std::cout << pitfall << ": " << (result.failed ? name_of(*result.failed) : "passes") << '\n';
    return result.failed == expected;
}

}  // namespace

int main() {
    const std::array as_documented{
        is_caught_by<HiddenMember>("a member outside the store", SelfCheck::rollback),
        is_caught_by<Global>("a global", SelfCheck::run_twice),
        is_caught_by<KeptReference>("a kept reference", SelfCheck::audit),
        is_caught_by<Sound>("none", std::nullopt),
    };
    return std::count(as_documented.begin(), as_documented.end(), false) == 0 ? 0 : 1;
}
