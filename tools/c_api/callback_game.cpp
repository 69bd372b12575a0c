#include "handles.hpp"

#include <lockstow/sim/core/detail/journal/store_access.hpp>
#include <lockstow/sim/core/wire.hpp>
#include <lockstow/sim/rules/detail/state/naming.hpp>
#include <lockstow/sim/rules/world_game.hpp>

struct LockstowWriter {
    lockstow::ByteWriter& out;
};

struct LockstowVisitor {
    lockstow::FieldVisitor& fields;
};

namespace lockstow::c_api {

namespace {

struct StoredSettings {
    Bytes rules;
    Bytes own;

    LOCKSTOW_SERIALIZE(rules, own)
};

void check_type(const LockstowGameType& type) {
    if (*not_null(type.id, "the type's id") == '\0') fail(LOCKSTOW_BAD_ARGUMENT, "the type's id is empty");
    not_null(type.step, "the type's step");
    check_range("frames_per_second", type.frames_per_second, 0, 1000);
    if ((type.save == nullptr) != (type.load == nullptr) || (type.visit != nullptr && type.save == nullptr)) {
        fail(LOCKSTOW_BAD_ARGUMENT, "a type with state of its own needs both save and load");
    }
}

class CallbackGame final : public Game {
public:
    CallbackGame(const LockstowGameType& type, LockstowGame& handle)
        : type_(type), id_(type.id), build_(type.build != nullptr ? type.build : ""), handle_(handle) {}
    ~CallbackGame() override {
        handle_.phase = Phase::in_callback;
        if (created_ && type_.destroy != nullptr) type_.destroy(type_.context);
    }
    CallbackGame(const CallbackGame&) = delete;
    CallbackGame& operator=(const CallbackGame&) = delete;

    void start(ContentPtr content) {
        const MatchSetup& setup = handle_.setup;
        const auto stored = setup.settings.empty() ? StoredSettings{} : decoded<StoredSettings>(setup.settings);
        if (!stored) fail(Error{"the match's settings are malformed", ErrorCode::damaged});
        const RulesSettings rules = require(RulesSettings::from_bytes(stored->rules));
        if (type_.uses_rules) {
            handle_.world =
                &world_.emplace(store(), content, WorldSettings{setup.players, setup.seed, rules.cheats, rules.limits});
        }
        handle_.game = this;
        if (content) content_hash_ = content->hash();
        content_.content = std::move(content);
        const WorldLimits& most = rules.limits;
        const LockstowSetup given{setup.players,
                                  setup.seed,
                                  content_.content ? &content_ : nullptr,
                                  rules.cheats,
                                  {most.actors, most.stacks, most.traits, most.tag_parts, most.spawners},
                                  stored->own.data(),
                                  stored->own.size()};
        {
            const Scoped phase(handle_.phase, Phase::creating);
            created_ = type_.create == nullptr || type_.create(&type_.context, &handle_, &given);
        }
        if (!created_) fail(LOCKSTOW_CALLBACK_FAILED, "the game's create refused this setup");
        if (type_.save != nullptr && detail::StoreAccess::objects(store()).has("state"))
            fail(LOCKSTOW_BAD_ARGUMENT, "what save writes is called state, so a struct needs another name");
        if (type_.save != nullptr) store().attach("state", state_);
        store().start_as_made();
    }

    void own(std::unique_ptr<LockstowGame> handle) { own_handle_ = std::move(handle); }

    [[nodiscard]] GameInfo info() const override {
        const std::uint32_t usual_rate = content_.content ? content_.content->spec().frames_per_second : 60;
        return {.id = id_,
                .rules_version = std::max(type_.rules_version, std::uint32_t{1}),
                .build = build_,
                .frames_per_second = type_.frames_per_second != 0 ? type_.frames_per_second : usual_rate,
                .input_style = type_.inputs_are_lists ? InputStyle::commands : InputStyle::held,
                .content_hash = content_hash_};
    }

    void step(const Inputs& inputs) override {
        std::array<LockstowInput, max_players> seats{};
        std::size_t count = 0;
        for (const Input& input : inputs.seats()) {
            seats[count++] = {input.present, input.bytes.data(), input.bytes.size()};
        }
        if (world_) world_->advance();
        const Scoped phase(handle_.phase, Phase::stepping);
        const Scoped in_step(handle_.in_step, true);
        type_.step(type_.context, &handle_, seats.data(), count);
        handle_.label.reset();
    }

    bool predict(Player player, ByteSpan last, ByteWriter& out) const override {
        const Scoped phase(handle_.phase, Phase::in_callback);
        LockstowWriter writer{out};
        return type_.predict != nullptr &&
               type_.predict(type_.context, player.value, last.data(), last.size(), &writer);
    }

    bool random_input(Player player, Random& random, Fixed /*rate*/, ByteWriter& out) override {
        if (type_.random_input == nullptr) return false;
        const Scoped phase(handle_.phase, Phase::in_callback);
        LockstowWriter writer{out};
        type_.random_input(type_.context, player.value, random.next(), &writer);
        return true;
    }

    [[nodiscard]] std::optional<std::string> print_event(EventBytes event) const override {
        return world_ ? print_world_event(*world_, event) : std::nullopt;
    }

    [[nodiscard]] std::unique_ptr<Naming> naming() const override {
        return world_ ? std::make_unique<RulesNaming>(content_.content) : Game::naming();
    }

private:
    struct State final : Object {
        explicit State(CallbackGame& owner) : type(owner.type_), handle(owner.handle_) {}

        void save(ByteWriter& out) const override {
            const Scoped phase(handle.phase, Phase::in_callback);
            LockstowWriter writer{out};
            type.save(type.context, &writer);
        }
        /// A refusal of what `save` wrote is an error of the next call, where C++ would abort.
        void restore(ByteSpan bytes) override {
            if (!load(bytes)) handle.broken = true;
        }
        Status load(ByteSpan bytes) override {
            const Scoped phase(handle.phase, Phase::in_callback);
            if (type.load(type.context, bytes.data(), bytes.size())) return {};
            return Error{"the game's load refused these bytes", ErrorCode::invalid_state};
        }
        void visit(FieldVisitor& fields) const override {
            const Scoped phase(handle.phase, Phase::in_callback);
            LockstowVisitor visitor{fields};
            if (type.visit != nullptr) type.visit(type.context, &visitor);
        }

        const LockstowGameType& type;
        LockstowGame& handle;
    };

    std::unique_ptr<LockstowGame> own_handle_;
    LockstowGameType type_;
    std::string id_;
    std::string build_;
    LockstowGame& handle_;
    LockstowContent content_;
    std::optional<Hash> content_hash_;
    std::optional<World> world_;
    State state_{*this};
    bool created_ = false;
};

Result<std::unique_ptr<Game>> game_for_a_tool(const LockstowGameType& type, const MatchSetup& setup) {
    std::unique_ptr<CallbackGame> game;
    const LockstowStatus status = guarded([&] {
        check_range("players", setup.players, 1, max_players);
        auto handle = std::make_unique<LockstowGame>();
        handle->setup = setup;
        game = std::make_unique<CallbackGame>(type, *handle);
        game->own(std::move(handle));
        const bool has_content = type.uses_rules || !setup.content.empty();
        game->start(has_content ? require(Content::parse(setup.content)) : nullptr);
    });
    if (status != LOCKSTOW_OK) return latest_error();
    return std::unique_ptr<Game>(std::move(game));
}

}  // namespace

Bytes pack_settings(const RulesSettings& rules, ByteSpan own) {
    // The command line gives no settings, and its peers must be able to play with these.
    if (own.empty() && rules.to_bytes() == RulesSettings{}.to_bytes()) return {};
    return encoded(StoredSettings{rules.to_bytes(), to_bytes(own)});
}

std::unique_ptr<Game> make_callback_game(const LockstowGameType& type, LockstowGame& handle, ContentPtr content) {
    check_type(type);
    auto game = std::make_unique<CallbackGame>(type, handle);
    game->start(std::move(content));
    return game;
}

GameFactory factory_for(const LockstowGameType* type) {
    if (type == nullptr) return factory_of<RulesGame>();
    check_type(*type);
    if (type->save != nullptr) not_null(type->create, "tools make games of their own, but the type's create");
    return [type](const MatchSetup& setup) { return game_for_a_tool(*type, setup); };
}

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_write(LockstowWriter* out, const void* data, size_t size) {
    return guarded([&] { LOCKSTOW_AT(out).out.bytes(span_of(data, size)); });
}

LockstowStatus lockstow_visit_int(LockstowVisitor* visitor, const char* path, int64_t value) {
    return guarded([&] { LOCKSTOW_AT(visitor).fields.field(LOCKSTOW_TEXT(path), value); });
}

LockstowStatus lockstow_visit_fixed(LockstowVisitor* visitor, const char* path, LockstowFixed value) {
    return guarded([&] { LOCKSTOW_AT(visitor).fields.field(LOCKSTOW_TEXT(path), Fixed::from_raw(value)); });
}

LockstowStatus lockstow_visit_text(LockstowVisitor* visitor, const char* path, const char* value) {
    return guarded([&] { LOCKSTOW_AT(visitor).fields.text(LOCKSTOW_TEXT(path), LOCKSTOW_TEXT(value)); });
}
