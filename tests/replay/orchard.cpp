#include "orchard.hpp"

#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/table.hpp>

#include <cereal/types/vector.hpp>

#include <atomic>
#include <set>

namespace lockstow::test {

namespace {

struct Tree {
    std::uint32_t fruit = 0;
    std::uint32_t water = 0;
    std::uint32_t age = 0;

    LOCKSTOW_SERIALIZE(fruit, water, age)
};

struct TallTree {
    std::uint32_t height = 0;
    std::uint32_t fruit = 0;
    std::uint32_t water = 0;
    std::uint32_t age = 0;

    LOCKSTOW_SERIALIZE(height, fruit, water, age)
};

struct Weather {
    Random random;

    LOCKSTOW_SERIALIZE(random)
};

template <bool Audited>
struct Ledger {
    std::vector<std::uint32_t> sales{0, 0};
    std::uint32_t audits = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        if constexpr (Audited) archive(CEREAL_NVP(audits));
        archive(CEREAL_NVP(sales));
    }
};

struct Harvested {
    static constexpr std::uint16_t event_type = 1;

    std::uint32_t fruit = 0;
};

class OrchardBase : public Game {
public:
    void draw_ui() { weather_.edit().random.next(); }

protected:
    Single<Weather> weather_{store(), "weather"};
};

template <bool NewFields>
class Orchard final : public OrchardBase {
public:
    Orchard(const MatchSetup& setup, Build build, std::uint32_t placement)
        : build_(std::move(build)), yield_(static_cast<std::uint32_t>(setup.content.size())) {
        attach_object(store(), "ledger", ledger_);
        for (std::uint32_t tree = 1; tree <= 6; ++tree) trees_.insert(tree);
        weather_.edit().random = Random::stream(setup.seed, "weather");
        // As an allocator might, place the same two pickers the other way round in every second game.
        for (std::uint32_t picker = 0; picker < 2; ++picker) {
            by_address_.insert(&(pickers_[(picker + placement) % 2] = picker + 1));
        }
        store().start();
    }

    [[nodiscard]] GameInfo info() const override { return {.id = build_.id, .rules_version = build_.rules_version}; }

    void step(const Inputs& inputs) override {
        const std::uint32_t frame = store().frame().value;
        for (const auto& [player, pad] : inputs.as<std::uint8_t>()) {
            if (pad == 0) continue;
            const Savepoint label(store(), "watering");
            trees_.edit(1U + pad % 4U).water += 1U + player.value;
        }
        if (frame % 5 == 1) grow();
        if (frame >= fault_frame.value && frame % 50 == 0) harvest();
        const Savepoint label(store(), "pruning");
        if (frame == fault_frame.value - 20) compost_ = 7;
        if (frame == fault_frame.value) prune();
        if (frame == fault_frame.value + 3 && has(Fault::heals)) --trees_.edit(5).water;
    }

    bool random_input(Player /*player*/, Random& random, Fixed /*rate*/, ByteWriter& out) override {
        out.raw(static_cast<std::uint8_t>(random.below(5)));
        return true;
    }

    [[nodiscard]] std::optional<std::string> print_event(EventBytes event) const override {
        return "harvested " + std::to_string(event.as<Harvested>().fruit);
    }

private:
    [[nodiscard]] bool has(Fault fault) const { return build_.fault == fault; }

    void grow() {
        const Savepoint label(store(), "growth");
        auto& tree = trees_.edit(1 + static_cast<std::uint32_t>(weather_.edit().random.below(4)));
        ++tree.age;
        ++cached_age_;
        if constexpr (NewFields) tree.height += 2;
    }

    void harvest() {
        const Savepoint label(store(), "harvest");
        trees_.edit(1).fruit += yield_;
        ledger_.sales[1] += has(Fault::ledger) ? 2U : 1U;
        ++ledger_.audits;
        store().emit(Harvested{1});
        store().emit(Harvested{has(Fault::other_event) ? 3U : 2U});
    }

    void prune() {
        std::uint32_t age = 0;
        trees_.for_each([&](std::uint32_t /*key*/, const auto& tree) { age += tree.age; });
        auto& tree = trees_.edit(5);
        tree.age = has(Fault::stale_cache) ? cached_age_ : age;
        tree.water += (has(Fault::unsaved) ? compost_ : 7U) + (has(Fault::heals) ? 1U : 0U);
        tree.fruit = has(Fault::address_order) ? **by_address_.begin() : 1U;
        if (has(Fault::bypass)) const_cast<std::uint32_t&>(trees_[6].age) = 99;
    }

    Build build_;
    std::uint32_t yield_;
    Table<std::uint32_t, std::conditional_t<NewFields, TallTree, Tree>> trees_{store(), "trees"};
    Ledger<NewFields> ledger_;
    std::uint32_t compost_ = 0;
    std::uint32_t cached_age_ = 0;
    std::array<std::uint32_t, 2> pickers_{};
    std::set<const std::uint32_t*> by_address_;
};

}  // namespace

Engine orchard(const Build& build) {
    const auto made = std::make_shared<std::atomic<std::uint32_t>>(0);
    return {[build, made](const MatchSetup& setup) -> Result<std::unique_ptr<Game>> {
        std::unique_ptr<Game> game;
        if (build.new_fields) {
            game = std::make_unique<Orchard<true>>(setup, build, (*made)++);
        } else {
            game = std::make_unique<Orchard<false>>(setup, build, (*made)++);
        }
        game->store().start_as_made();
        return game;
    }};
}

MatchSetup orchard_setup() { return {.players = 2, .seed = 5, .content = "***"}; }

OrchardInputs::OrchardInputs(Frame frame, std::uint64_t variant) {
    Random random{1, std::uint64_t{frame.value} / 7 * 2};
    for (std::size_t seat = 0; seat < pads_.size(); ++seat) {
        pads_[seat] = static_cast<std::uint8_t>((random.below(5) + (seat == 0 ? variant : 0)) % 5);
        seats_[seat].bytes = bytes_of(pads_[seat]);
    }
    if (frame.value / 10 == 4) seats_[1] = {false, {}};
}

void Recording::write(std::unique_ptr<Sink> sink) const {
    const std::unique_ptr<Game> game = must(orchard(build).factory(setup));
    ReplayHeader header = ReplayHeader::of(*game, setup);
    header.has_changes = changes;
    header.metadata["map"] = "hillside";
    Recorder recorder(std::move(sink), header, game->store());
    for (Frame frame; frame.value < frames; ++frame) {
        if (frame == fault_frame && build.fault == Fault::ui_random) static_cast<OrchardBase&>(*game).draw_ui();
        const OrchardInputs inputs(frame, frame == other_input ? 1 : 0);
        game->advance(inputs);
        recorder.record(inputs);
        if (frame.value == 70) recorder.mark("odd tree");
    }
    if (const Status finished = recorder.finish(); !finished) throw std::runtime_error(finished.error().message);
}

Bytes Recording::bytes() const {
    Bytes result;
    write(memory_sink(result));
    return result;
}

Replay Recording::replay(const std::string& name) const { return must(Replay::from_bytes(bytes(), name)); }

}  // namespace lockstow::test
