#include <lockstow/cli/net/verbs.hpp>
#include <lockstow/sim/core/cereal_object.hpp>

using namespace lockstow;

struct TugOfWar final : Game {
    Fixed rope;  // The state: hashed, rolled back, recorded and compared by name.

    explicit TugOfWar(const MatchSetup& /*setup*/) { attach_object(store(), "rope", rope); }
    GameInfo info() const override { return {.id = "tug_of_war"}; }
    void step(const Inputs& inputs) override {
        for (const auto& [player, pull] : inputs.as<std::int8_t>()) rope += Fixed::from_ratio(pull, 100);
    }
    bool random_input(Player player, Random& random, Fixed /*rate*/, ByteWriter& out) override {  // A bot.
        out.raw(player.value == 0 ? random.between<std::int8_t>(-3, 0) : random.between<std::int8_t>(0, 3));
        return true;
    }
};

int main(int argc, char** argv) { return cli::main<TugOfWar>(argc, argv, cli::add_net_verbs); }
