#pragma once

#include <lockstow/net/notices.hpp>
#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/struct_object.hpp>
#include <lockstow/sim/core/table.hpp>

#include <cereal/types/vector.hpp>

namespace lockstow::test {

enum class Holding : std::uint8_t { table, cereal, plain_struct, own_object, partial_struct, partial_object };
/// Those that give `health` a name.
inline constexpr std::array holdings{Holding::table, Holding::cereal, Holding::plain_struct, Holding::own_object};
/// Those that save `health`, but leave it out of their list of fields.
inline constexpr std::array partial_holdings{Holding::partial_struct, Holding::partial_object};

enum class Bug : std::uint8_t {
    none,
    uninitialised_read,
    member_left_out,
    counter_left_out,
    local_player_first,
    other_constant
};

struct Fight {
    std::int32_t position = 0;
    std::int32_t health = 1000;
    std::int32_t mana = 0;

    LOCKSTOW_SERIALIZE(position, health, mana)
};

/// Its size changes, so its fields have no fixed offsets.
struct GrowingFight : Fight {
    std::vector<std::uint8_t> trail;

    LOCKSTOW_SERIALIZE(trail, position, health, mana)
};

struct PartialFight : Fight {
    LOCKSTOW_SERIALIZE(position, mana)
};

/// One small game in each way of holding state. Its bugs are all in the system "combat", and change `health`.
class Arena final : public Game {
public:
    static constexpr Frame clash{40};

    /// `machine` counts from 0, and is also the seat of its local player.
    Arena(Holding holding, Bug bug, std::uint8_t machine) : holding_(holding), bug_(bug), machine_(machine) {
        leftovers_.fill(static_cast<std::uint8_t>(0x11 + machine));
        if (holding == Holding::table) table_.emplace(store(), "fight").insert(0);
        if (holding == Holding::cereal) attach_object(store(), "fight", growing_);
        if (holding == Holding::plain_struct) attach_struct(store(), "fight", fight_);
        if (holding == Holding::partial_struct) attach_struct(store(), "fight", partial_);
        if (holding == Holding::own_object || holding == Holding::partial_object) store().attach("fight", own_);
        store().start();
    }

    [[nodiscard]] GameInfo info() const override { return about; }
    [[nodiscard]] std::string health_path() const {
        return table_ ? "fight[0].health" : holding_ >= Holding::partial_struct ? "fight[bytes 4-7]" : "fight.health";
    }

    void step(const Inputs& inputs) override {
        {
            const Savepoint label(store(), "movement");
            for (const auto& [player, stride] : inputs.as<std::uint8_t>()) fight().position += stride;
            growing_.trail.resize(store().frame().value % 3);
        }
        {
            const Savepoint label(store(), "combat");
            fight().health -= damage();
        }
        const Savepoint label(store(), "rest");
        ++fight().mana;
    }

    GameInfo about{"arena"};
    int visits = 0;  ///< of the game's own object

private:
    struct Own final : Object {
        explicit Own(Arena& owner) : arena(owner) {}
        void save(ByteWriter& out) const override { out.raw(arena.fight_); }
        Status load(ByteSpan bytes) override {
            arena.fight_ = ByteReader(bytes).raw<Fight>();
            return {};
        }
        void visit(FieldVisitor& visitor) const override {
            ++arena.visits;
            visitor.field("position", arena.fight_.position);
            if (arena.holding_ == Holding::own_object) visitor.field("health", arena.fight_.health);
            visitor.field("mana", arena.fight_.mana);
        }

        Arena& arena;
    };

    Fight& fight() {
        if (holding_ == Holding::cereal) return growing_;
        if (holding_ == Holding::partial_struct) return partial_;
        return table_ ? table_->edit(0) : fight_;
    }

    std::int32_t damage() {
        if (bug_ == Bug::member_left_out) return ++cooldown_ % 7 == 0 ? 5 : 0;
        if (bug_ == Bug::counter_left_out) return static_cast<std::int32_t>(++cooldown_);
        if (bug_ == Bug::none || store().frame() != clash) return 0;
        if (bug_ == Bug::other_constant) return 5 + machine_;
        if (bug_ == Bug::uninitialised_read) {
            leftovers_[0] = 3;
            return leftovers_[0] + leftovers_[1];
        }
        // Only the first blow lands.
        const std::array<std::int32_t, 2> blows{3, 4};
        return blows[machine_ % 2];
    }

    Holding holding_;
    Bug bug_;
    std::uint8_t machine_;
    std::array<std::uint8_t, 2> leftovers_{};  ///< scratch memory, as each machine's allocator left it
    std::uint32_t cooldown_ = 0;               ///< the store knows nothing of it
    Fight fight_;
    GrowingFight growing_;
    PartialFight partial_;
    std::optional<Table<std::uint32_t, Fight>> table_;
    Own own_{*this};
};

}  // namespace lockstow::test
