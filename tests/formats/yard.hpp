#pragma once

#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/game.hpp>
#include <lockstow/sim/core/struct_object.hpp>

namespace lockstow::test {

struct Crane {
    std::int32_t reach[2];
    std::uint32_t unnamed;
};
LOCKSTOW_DESCRIBE(Crane, reach)

/// The game that made the files of `v3`. It has one attached object of each kind.
struct Yard final : Game, Object {
    explicit Yard(const MatchSetup& /*setup*/) {
        attach_struct(store(), "crane", crane);
        attach_object(store(), "crates", crates);
        store().attach("gate", *this);
    }

    [[nodiscard]] GameInfo info() const override { return {.id = "test.yard"}; }
    void step(const Inputs& inputs) override {
        for (const auto& [player, pad] : inputs.as<std::uint8_t>()) {
            const Savepoint label(store(), "lifting");
            crane.reach[pad % 2] -= pad;
            crane.unnamed += 3;
            if (pad % 5 == 0) crates.push_back("crate " + std::to_string(pad));
        }
        ++trucks;
    }

    void save(ByteWriter& out) const override { out.raw(trucks); }
    Status load(ByteSpan bytes) override {
        trucks = ByteReader(bytes).raw<std::uint32_t>();
        return {};
    }
    void visit(FieldVisitor& visitor) const override { visitor.field("trucks", trucks); }

    Crane crane{};
    std::vector<std::string> crates;
    std::uint32_t trucks = 0;
};

}  // namespace lockstow::test
