#pragma once

#include <lockstow/sim/core/bulk_table.hpp>
#include <lockstow/sim/core/random.hpp>
#include <lockstow/sim/core/vec2.hpp>

namespace lockstow::test {

enum class Mood : std::uint8_t { calm, angry };
constexpr auto enum_names(Mood /*mood*/) { return std::to_array<std::string_view>({"calm", "angry"}); }

struct Unit {
    Vec2 position;
    std::int32_t health = 100;
    std::array<std::uint8_t, 2> ammo{};
    Mood mood = Mood::calm;
    bool flying = false;

    LOCKSTOW_SERIALIZE(position, health, ammo, mood, flying)
};

struct Order {
    std::uint32_t target = 0;

    LOCKSTOW_SERIALIZE(target)
};

struct Dice {
    Random random;

    LOCKSTOW_SERIALIZE(random)
};

/// A store with a table of every shape.
struct SampleState {
    Store store;
    Table<std::uint32_t, Unit> units{store, "units"};
    ChildTable<std::uint32_t, std::uint32_t, Order> orders{store, "orders"};
    Single<Dice> dice{store, "dice"};
    BulkTable<Order> trail{store, "trail"};

    /// One write of any kind. Keys are few, so that rows come, change and go, and far apart, so that pages do too.
    void write(Random& random) {
        const auto key = static_cast<std::uint32_t>(random.below(12) * 19);
        const auto child = static_cast<std::uint32_t>(random.below(9));
        const auto value = static_cast<std::uint32_t>(random.below(4));
        switch (random.below(8)) {
            case 0: units.erase(key); break;
            case 1: orders.erase(key, child); break;
            case 2: dice.edit().random.next(); break;
            case 3:
                trail.resize(child + 1);
                trail.edit()[child].target = value;
                break;
            case 4:
            case 5:
                (orders.find(key, child) != nullptr ? orders.edit(key, child) : orders.insert(key, child)).target =
                    value;
                break;
            default:
                (units.find(key) != nullptr ? units.edit(key) : units.insert(key)).health -=
                    static_cast<std::int32_t>(value);
        }
    }

    /// Some writes, some of them under savepoints that are kept or undone, with hashes taken in between.
    void write_some(Random& random, int depth = 0) {
        for (std::uint64_t writes = random.below(6); writes > 0; --writes) {
            if (random.chance(1, 8)) store.hash();
            if (depth == 2 || random.chance(2, 3)) {
                write(random);
                continue;
            }
            Savepoint savepoint(store, "system");
            write_some(random, depth + 1);
            if (random.chance(1, 2)) savepoint.undo();
        }
    }

    Hash play_frame(std::uint64_t seed) {
        Random random = Random::stream(seed, std::to_string(store.frame().value));
        write_some(random);
        return store.end_frame();
    }
};

}  // namespace lockstow::test
