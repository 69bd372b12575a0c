#include "arena.hpp"

#include <lockstow/cli/main.hpp>
#include <lockstow/sim/core/bulk_table.hpp>
#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/struct_object.hpp>
#include <lockstow/sim/core/table.hpp>

#include <cereal/types/vector.hpp>

#include <sstream>

namespace lockstow::test {

namespace {

constexpr std::size_t most_units = 3;

/// Field lists have no other way to know the source of the game that is being run.
const ArenaSource* edited_source = nullptr;

template <std::size_t Size>
struct Row {
    std::array<std::int32_t, Size> values{};

    template <class Archive>
    void serialize(Archive& archive) {
        list(archive, std::make_index_sequence<Size>{});
    }
    template <class Archive, std::size_t... Index>
    void list(Archive& archive, std::index_sequence<Index...> /*indexes*/) {
        archive(cereal::NameValuePair<std::int32_t&>(edited_source->fields[Index].name.c_str(), values[Index])...);
    }
};

template <class Unit>
struct Squad {
    std::uint32_t count = 0;
    std::array<Unit, most_units> units{};

    LOCKSTOW_SERIALIZE(count, units)
};

template <std::size_t Size>
struct BareSquad {
    std::uint32_t count = 0;
    std::array<std::array<std::int32_t, Size>, most_units> units{};
};

struct ListedUnit {
    std::vector<std::int32_t> values = std::vector<std::int32_t>(edited_source->fields.size());

    template <class Archive>
    void serialize(Archive& archive) {
        for (std::size_t at = 0; at < values.size(); ++at) {
            archive(cereal::make_nvp(edited_source->fields[at].name.c_str(), values[at]));
        }
    }
};

struct Scored {
    static constexpr std::uint16_t event_type = 1;

    std::int32_t points = 0;
};

/// The rules work on `units_`, and `keep` copies that into the store. Nothing here rolls back or loads.
class Arena : public Game {
public:
    [[nodiscard]] GameInfo info() const override { return {.id = "test.arena"}; }
    void step(const Inputs& inputs) override {
        const auto event = step_units(*edited_source, units_, store().frame().value, inputs.seats()[0].bytes[0]);
        if (event) store().emit(Scored{*event});
        keep();
    }
    bool random_input(Player /*player*/, Random& random, Fixed /*rate*/, ByteWriter& out) override {
        out.raw(static_cast<std::uint8_t>(1 + random.below(3)));
        return true;
    }
    virtual void keep() = 0;

protected:
    template <class Values>
    Values values_of(std::size_t unit) const {
        Values values{};
        if (unit < units_.size()) std::copy(units_[unit].begin(), units_[unit].end(), values.begin());
        return values;
    }

    Units units_ = starting_units(*edited_source);
};

template <std::size_t Size>
class FixedArena final : public Arena {
public:
    FixedArena() {
        const std::string& name = edited_source->units_name;
        if (edited_source->storage == Storage::table) table_.emplace(store(), name);
        if (edited_source->storage == Storage::bulk_table) bulk_.emplace(store(), name);
        if (edited_source->storage == Storage::described_struct) attach_struct(store(), name, described_);
        if (edited_source->storage == Storage::bare_struct) attach_struct(store(), name, bare_);
    }

    void keep() override {
        described_.count = bare_.count = static_cast<std::uint32_t>(units_.size());
        if (bulk_) bulk_->resize(bare_.count);
        for (std::uint32_t unit = 0; unit < most_units; ++unit) {
            bare_.units[unit] = described_.units[unit].values = values_of<std::array<std::int32_t, Size>>(unit);
            if (table_) table_->erase(unit);
            if (table_ && unit < units_.size()) table_->insert(unit, described_.units[unit]);
            if (bulk_ && unit < units_.size()) bulk_->edit()[unit] = described_.units[unit];
        }
    }

private:
    std::optional<Table<std::uint32_t, Row<Size>>> table_;
    std::optional<BulkTable<Row<Size>>> bulk_;
    Squad<Row<Size>> described_;
    BareSquad<Size> bare_;
};

class CerealArena final : public Arena {
public:
    CerealArena() { attach_object(store(), edited_source->units_name, listed_); }
    void keep() override {
        listed_.clear();
        for (const auto& values : units_) listed_.push_back({values});
    }

private:
    std::vector<ListedUnit> listed_;
};

/// Its `visit` names only the first field of the first version.
class ObjectArena final : public Arena, private Object {
public:
    ObjectArena() { store().attach(edited_source->units_name, *this); }
    void keep() override {}

private:
    void save(ByteWriter& out) const override { out.bytes(pack_units(units_)); }
    Status load(ByteSpan bytes) override {
        if (unpack_units(bytes, edited_source->fields.size(), units_)) return {};
        return Error{"these are not units", ErrorCode::damaged};
    }
    void visit(FieldVisitor& visitor) const override {
        for (std::size_t at = 0; at < edited_source->fields.size(); ++at) {
            const UnitField& field = edited_source->fields[at];
            for (std::size_t unit = 0; field.role == Role::health && unit < units_.size(); ++unit) {
                visitor.field("[" + std::to_string(unit) + "]." + field.name, units_[unit][at]);
            }
        }
    }
};

std::unique_ptr<Arena> new_arena() {
    if (edited_source->storage == Storage::cereal) return std::make_unique<CerealArena>();
    if (edited_source->storage == Storage::partial_visit) return std::make_unique<ObjectArena>();
    const std::size_t size = edited_source->fields.size();
    if (size == 3) return std::make_unique<FixedArena<3>>();
    if (size == 4) return std::make_unique<FixedArena<4>>();
    if (size == 5) return std::make_unique<FixedArena<5>>();
    LOCKSTOW_ASSERT(size == 6);
    return std::make_unique<FixedArena<6>>();
}

std::vector<std::int32_t> new_unit(const ArenaSource& source) {
    std::vector<std::int32_t> unit;
    unit.reserve(source.fields.size());
    for (const UnitField& field : source.fields) {
        unit.push_back(field.role == Role::health ? 1000 : field.role == Role::armour ? 50 : 0);
    }
    return unit;
}

std::int32_t next_value(Role role, RuleEdit rule, std::int32_t value, std::uint32_t frame, std::int32_t hit) {
    switch (role) {
        case Role::health: return value - hit * (rule == RuleEdit::double_damage ? 2 : 1);
        case Role::gold:
            if (rule == RuleEdit::gold_for_a_frame && (frame == 17 || frame == 18))
                return value + (frame == 17 ? 4 : 2);
            return value + 3;
        case Role::flash: return frame != flash_frame ? 0 : rule == RuleEdit::brighter_flash ? 9 : 1;
        case Role::steps: return value + (rule == RuleEdit::longer_steps && frame > 25 ? 2 : 1);
        case Role::mana: return value + 7 * hit;
        case Role::armour: return value;
        case Role::spark: return frame == 13 ? 5 : 0;
    }
    return value;
}

}  // namespace

Units starting_units(const ArenaSource& source) { return source.empty_at_ends ? Units{} : Units{new_unit(source)}; }

std::optional<std::int32_t> step_units(const ArenaSource& source, Units& units, std::uint32_t frame, std::uint8_t hit) {
    if (frame == 2 || frame == (source.rule == RuleEdit::later_spawn ? 11 : 10)) units.push_back(new_unit(source));
    if (source.empty_at_ends && frame == 35) units.clear();
    for (std::vector<std::int32_t>& unit : units) {
        for (std::size_t at = 0; at < unit.size(); ++at) {
            unit[at] = next_value(source.fields[at].role, source.rule, unit[at], frame, hit);
        }
    }
    if (frame != 30) return {};
    return source.rule == RuleEdit::other_event ? 2 : 1;
}

Bytes pack_units(const Units& units) {
    ByteWriter out;
    out.raw(static_cast<std::uint32_t>(units.size()));
    for (const auto& unit : units) {
        for (const std::int32_t value : unit) out.raw(value);
    }
    return to_bytes(out.span());
}

bool unpack_units(ByteSpan bytes, std::size_t fields, Units& units) {
    ByteReader in(bytes);
    const auto count = in.raw<std::uint32_t>();
    if (count > most_units || bytes.size() != 4 + 4 * fields * count) return false;
    units.assign(count, std::vector<std::int32_t>(fields));
    for (auto& unit : units) {
        for (std::int32_t& value : unit) value = in.raw<std::int32_t>();
    }
    return true;
}

Ran run_game(const GameFactory& factory, const std::vector<std::string>& arguments) {
    std::ostringstream out;
    const int status = cli::run(cli::standard_program(factory), arguments, out, out);
    return {status, out.str()};
}

Ran run_arena(const ArenaSource& source, const std::vector<std::string>& arguments) {
#ifdef LOCKSTOW_TEST_C
    if (is_in_c(source.storage)) return run_c_arena(source, arguments);
#endif
    edited_source = &source;
    const auto make = [](const MatchSetup& /*setup*/) -> Result<std::unique_ptr<Game>> {
        std::unique_ptr<Arena> arena = new_arena();
        arena->keep();
        arena->store().start_as_made();
        return std::unique_ptr<Game>(std::move(arena));
    };
    Ran ran = run_game(make, arguments);
    edited_source = nullptr;
    return ran;
}

}  // namespace lockstow::test
