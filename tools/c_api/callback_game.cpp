#include "setups.hpp"

#include <lockstow/sim/core/detail/journal/store_access.hpp>
#include <lockstow/sim/rules/detail/state/naming.hpp>
#include <lockstow/sim/rules/world_game.hpp>

namespace lockstow::c_api {

namespace {

struct WriterHandle : Handle<WriterHandle, LockstowWriter> {
    static constexpr std::string_view kind = "writer";

    explicit WriterHandle(ByteWriter& writer) : out(writer) {}

    ByteWriter& out;
};

struct VisitorHandle : Handle<VisitorHandle, LockstowVisitor> {
    static constexpr std::string_view kind = "visitor";

    explicit VisitorHandle(FieldVisitor& visitor) : fields(visitor) {}

    FieldVisitor& fields;
};

void check_type(const LockstowGameType& type) {
    if (*not_null(type.id, "the type's id") == '\0') fail(LOCKSTOW_BAD_ARGUMENT, "the type's id is empty");
    not_null(type.step, "the type's step");
    check_range("rate_seconds", type.rate_seconds, 0, 1'000'000);
    const std::uint32_t seconds = std::max(type.rate_seconds, std::uint32_t{1});
    check_range("frames_per_second", type.frames_per_second, type.rate_seconds, 1000 * seconds);
    if ((type.save == nullptr) != (type.load == nullptr) || (type.visit != nullptr && type.save == nullptr)) {
        fail(LOCKSTOW_BAD_ARGUMENT, "a type with state of its own needs both save and load");
    }
}

class CallbackGame final : public Game {
public:
    CallbackGame(const LockstowGameType& type, GameHandle& handle)
        : type_(type), id_(type.id), build_(type.build != nullptr ? type.build : ""), handle_(handle) {}
    ~CallbackGame() override {
        handle_.phase = Phase::in_callback;
        if (created_ && type_.destroy != nullptr) type_.destroy(type_.context);
    }
    CallbackGame(const CallbackGame&) = delete;
    CallbackGame& operator=(const CallbackGame&) = delete;

    /// Takes the arguments of a `SetupParts`.
    template <class... Parts>
    void start(const Parts&... parts) {
        const MatchSetup& setup = handle_.setup;
        const RulesSettings& rules = setup_.emplace(parts...).rules();
        if (type_.uses_rules) {
            if (!setup_->content()) fail(LOCKSTOW_BAD_ARGUMENT, "the rules need content, but the setup's is null");
            handle_.world = &world_.emplace(store(), setup_->content(),
                                            WorldSettings{setup.players, setup.seed, rules.cheats, rules.limits});
        }
        handle_.game = this;
        if (setup_->content()) content_hash_ = setup_->content()->hash();
        const LockstowSetup given = setup_->to_c();
        {
            const Scoped phase(handle_.phase, Phase::creating);
            created_ = type_.create == nullptr || type_.create(&type_.context, handle_.token(), &given);
        }
        if (handle_.failure) fail(LOCKSTOW_CALLBACK_FAILED, *handle_.failure);
        if (!created_) fail(LOCKSTOW_CALLBACK_FAILED, "the game's create refused this setup");
        if (type_.save != nullptr && detail::StoreAccess::objects(store()).has("state"))
            fail(LOCKSTOW_BAD_ARGUMENT, "what save writes is called state, so a struct needs another name");
        if (type_.save != nullptr) store().attach("state", state_);
        store().start_as_made();
    }

    [[nodiscard]] GameHandle& handle() const { return handle_; }
    void own(std::unique_ptr<GameHandle> handle) { own_handle_ = std::move(handle); }

    [[nodiscard]] GameInfo info() const override {
        const std::uint32_t usual_rate = setup_->content() ? setup_->content()->spec().frames_per_second : 60;
        const FrameRate rate{type_.frames_per_second != 0 ? type_.frames_per_second : usual_rate,
                             std::max(type_.rate_seconds, std::uint32_t{1})};
        return {.id = id_,
                .rules_version = std::max(type_.rules_version, std::uint32_t{1}),
                .build = build_,
                .frames_per_second = (rate.frames + rate.seconds / 2) / rate.seconds,
                .input_style = type_.inputs_are_lists ? InputStyle::commands : InputStyle::held,
                .content_hash = content_hash_,
                .exact_rate = rate.seconds != 1 ? std::optional(rate) : std::nullopt};
    }

    void step(const Inputs& inputs) override {
        CSeats seats;
        copy_to_c(inputs.seats(), seats);
        handle_.labels_matter = detail::StoreAccess::keeps_causes(store());
        if (world_) world_->advance();
        const Scoped phase(handle_.phase, Phase::stepping);
        const Scoped in_step(handle_.in_step, true);
        type_.step(type_.context, handle_.token(), seats.data(), inputs.players());
        handle_.label.reset();
        if (handle_.failure) fail(LOCKSTOW_CALLBACK_FAILED, *std::exchange(handle_.failure, std::nullopt));
    }

    Status validate() override {
        const Scoped phase(handle_.phase, Phase::validating);
        if (type_.validate == nullptr || type_.validate(type_.context, handle_.token())) return {};
        return Error{"the game's validate refused this state", ErrorCode::invalid_state};
    }

    bool predict(Player player, ByteSpan last, ByteWriter& out) const override {
        if (type_.predict == nullptr) return false;
        const Scoped phase(handle_.phase, Phase::in_callback);
        const WriterHandle writer(out);
        return type_.predict(type_.context, player.value, last.data(), last.size(), writer.token());
    }

    bool random_input(Player player, Random& random, Fixed /*rate*/, ByteWriter& out) override {
        if (type_.random_input == nullptr) return false;
        const Scoped phase(handle_.phase, Phase::in_callback);
        const WriterHandle writer(out);
        type_.random_input(type_.context, player.value, random.next(), writer.token());
        return true;
    }

    [[nodiscard]] std::optional<std::string> print_event(EventBytes event) const override {
        return world_ ? print_world_event(*world_, event) : std::nullopt;
    }

    [[nodiscard]] std::unique_ptr<Naming> naming() const override {
        return world_ ? std::make_unique<RulesNaming>(setup_->content()) : Game::naming();
    }

private:
    struct State final : Object {
        explicit State(CallbackGame& owner) : type(owner.type_), handle(owner.handle_) {}

        void save(ByteWriter& out) const override {
            const Scoped phase(handle.phase, Phase::in_callback);
            const WriterHandle writer(out);
            type.save(type.context, writer.token());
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
            const VisitorHandle visitor(fields);
            if (type.visit != nullptr) type.visit(type.context, visitor.token());
        }

        const LockstowGameType& type;
        GameHandle& handle;
    };

    std::unique_ptr<GameHandle> own_handle_;
    LockstowGameType type_;
    std::string id_;
    std::string build_;
    GameHandle& handle_;
    std::optional<SetupParts> setup_;
    std::optional<Hash> content_hash_;
    std::optional<World> world_;
    State state_{*this};
    bool created_ = false;
};

Result<std::unique_ptr<Game>> game_for_a_tool(const LockstowGameType& type, const MatchSetup& setup) {
    std::unique_ptr<CallbackGame> game;
    const LockstowStatus status = guarded([&] {
        check_range("players", setup.players, 1, max_players);
        auto handle = std::make_unique<GameHandle>();
        handle->setup = setup;
        game = std::make_unique<CallbackGame>(type, *handle);
        game->own(std::move(handle));
        game->start(setup, false, type.uses_rules);
    });
    if (status != LOCKSTOW_OK) return latest_error();
    return std::unique_ptr<Game>(std::move(game));
}

}  // namespace

std::unique_ptr<Game> make_callback_game(const LockstowGameType& type, GameHandle& handle, const LockstowSetup& setup) {
    check_type(type);
    auto game = std::make_unique<CallbackGame>(type, handle);
    game->start(setup);
    return game;
}

Engine engine_for(const LockstowGameType* type) {
    if (type == nullptr) return {.factory = factory_of<RulesGame>(), .game_id = std::string(RulesGame::id)};
    const LockstowGameType own = LOCKSTOW_READ(type);
    check_type(own);
    if (own.save != nullptr) not_null(own.create, "tools make games of their own, but the type's create");
    return {.factory = [own](const MatchSetup& setup) { return game_for_a_tool(own, setup); }, .game_id = own.id};
}

GameHandle* handle_in(Game& game) {
    auto* const own = dynamic_cast<CallbackGame*>(&game);
    return own != nullptr ? &own->handle() : nullptr;
}

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_write(LockstowWriter* out, const void* data, size_t size) {
    return guarded([&] { WriterHandle::of(out).out.bytes(span_of(data, size)); });
}

LockstowStatus lockstow_visit_int(LockstowVisitor* visitor, const char* path, int64_t value) {
    return guarded([&] { VisitorHandle::of(visitor).fields.field(LOCKSTOW_TEXT(path), value); });
}

LockstowStatus lockstow_visit_fixed(LockstowVisitor* visitor, const char* path, LockstowFixed value) {
    return guarded([&] { VisitorHandle::of(visitor).fields.field(LOCKSTOW_TEXT(path), Fixed::from_raw(value)); });
}

LockstowStatus lockstow_visit_text(LockstowVisitor* visitor, const char* path, const char* value) {
    return guarded([&] { VisitorHandle::of(visitor).fields.text(LOCKSTOW_TEXT(path), LOCKSTOW_TEXT(value)); });
}
