#include "orbit.hpp"

#include <lockstow/cli/net/verbs.hpp>
#include <lockstow/sim/core/struct_object.hpp>

LOCKSTOW_DESCRIBE(Ship, x, y, speed_x, speed_y, heading, fuel)
LOCKSTOW_DESCRIBE(Orbit, ships, gravity)

struct OrbitGame final : lockstow::Game {
    Orbit orbit;

    explicit OrbitGame(const lockstow::MatchSetup& /*setup*/) {
        std::memset(&orbit, 0, sizeof orbit);  // The padding after `fuel` is hashed too.
        start_orbit(orbit);
        lockstow::attach_struct_for_one_build(store(), "orbit", orbit);
    }
    lockstow::GameInfo info() const override { return {.id = "orbit", .build = "1.0"}; }
    void step(const lockstow::Inputs& inputs) override {
        {
            const lockstow::Savepoint label(store(), "steering");
            for (const auto& [player, buttons] : inputs.as<std::uint8_t>())
                steer(orbit.ships[player.value % 4], buttons);
        }
        const lockstow::Savepoint label(store(), "flight");
        fly(orbit);
    }
    bool random_input(lockstow::Player /*player*/, lockstow::Random& random, lockstow::Fixed /*rate*/,
                      lockstow::ByteWriter& out) override {
        out.raw(random.between<std::uint8_t>(0, 3));
        return true;
    }
};

int main(int argc, char** argv) { return lockstow::cli::main<OrbitGame>(argc, argv, lockstow::cli::add_net_verbs); }
