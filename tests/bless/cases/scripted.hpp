#pragma once

#include <lockstow/sim/core/struct_object.hpp>

#include "replay/orchard.hpp"

// Games without input, whose state is a function of the frame.

namespace lockstow::test {

/// Runs a frame, and owns the state.
using Script = std::function<void(std::uint32_t frame)>;

/// `set_up` puts the state in the store.
inline GameFactory scripted(const std::function<Script(Store&)>& set_up) {
    struct Scripted final : Game {
        [[nodiscard]] GameInfo info() const override { return {.id = "test.scripted"}; }
        void step(const Inputs& /*inputs*/) override {
            const Savepoint label(store(), "script");
            script(store().frame().value);
        }

        Script script;
    };
    return [set_up](const MatchSetup& /*setup*/) -> Result<std::unique_ptr<Game>> {
        auto game = std::make_unique<Scripted>();
        game->script = set_up(game->store());
        game->store().start_as_made();
        return std::unique_ptr<Game>(std::move(game));
    };
}

template <class State>
GameFactory scripted_struct(const std::function<void(State&, std::uint32_t)>& step) {
    return scripted([step](Store& store) -> Script {
        const auto state = std::make_shared<State>();
        std::memset(state.get(), 0, sizeof(State));
        attach_struct_for_one_build(store, "state", *state);
        return [step, state](std::uint32_t frame) { step(*state, frame); };
    });
}

/// An `Object` whose bytes and fields `make` gives for each frame. Its first byte must be the frame, if it is loaded.
inline GameFactory scripted_object(const std::function<void(std::uint32_t, Bytes&, FieldValues&)>& make,
                                   bool hashes_itself = false) {
    struct Made final : Object {
        void save(ByteWriter& out) const override { out.bytes(bytes); }
        Status load(ByteSpan stored) override {
            bytes = to_bytes(stored);
            return {};
        }
        void visit(FieldVisitor& visitor) const override {
            Bytes unused;
            FieldValues fields;
            make(bytes.at(0), unused, fields);
            for (const auto& [path, text] : fields) visitor.text(path, text);
        }
        void hash(HashVisitor& visitor) const override {
            if (hashes_itself) visitor.part("all", hash_bytes(bytes));
        }

        std::function<void(std::uint32_t, Bytes&, FieldValues&)> make;
        bool hashes_itself = false;
        Bytes bytes;
    };
    return scripted([=](Store& store) -> Script {
        const auto object = std::make_shared<Made>();
        object->make = make;
        object->hashes_itself = hashes_itself;
        Script script = [object](std::uint32_t frame) {
            FieldValues unused;
            object->make(frame, object->bytes, unused);
        };
        script(0);
        store.attach("state", *object);
        return script;
    });
}

inline Bytes scripted_bytes(const GameFactory& factory, bool changes) {
    const std::unique_ptr<Game> game = must(factory({}));
    ReplayHeader header = ReplayHeader::of(*game, {});
    header.has_changes = changes;
    Bytes bytes;
    Recorder recorder(memory_sink(bytes), header, game->store());
    const std::array<Input, 1> seats{};
    for (int frame = 0; frame < 20; ++frame) {
        game->advance({seats});
        recorder.record(Inputs{seats});
    }
    if (const Status finished = recorder.finish(); !finished) throw std::runtime_error(finished.error().message);
    return bytes;
}

inline Replay record_scripted(const GameFactory& factory, bool changes) {
    return must(Replay::from_bytes(scripted_bytes(factory, changes)));
}

}  // namespace lockstow::test
