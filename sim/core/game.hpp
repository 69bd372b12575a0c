#pragma once

#include <lockstow/sim/core/detail/read_input.hpp>
#include <lockstow/sim/core/diff.hpp>
#include <lockstow/sim/core/random.hpp>
#include <lockstow/sim/core/store.hpp>

#include <functional>

namespace lockstow {

/// What every peer must agree on before frame 0. A replay stores it.
struct MatchSetup {
    std::uint8_t players = 1;
    std::uint64_t seed = 0;
    std::string content;  ///< the content itself, such as TOML text
    Bytes settings;       ///< the game's own

    LOCKSTOW_SERIALIZE(players, seed, content, settings)
    bool operator==(const MatchSetup&) const = default;
};

enum class InputStyle : std::uint8_t {
    held,      ///< the state of buttons: a missing input is predicted to be the same as the last
    commands,  ///< a list that may be joined end to end: a missing input is predicted to be empty
};

/// So many frames in so many seconds: 59.94 a second is exactly {60000, 1001}.
struct FrameRate {
    std::uint32_t frames = 60;
    std::uint32_t seconds = 1;

    LOCKSTOW_SERIALIZE(frames, seconds)
    bool operator==(const FrameRate&) const = default;
};

/// What peers and recordings compare, to know that they are of the same game.
struct GameInfo {
    std::string id;                   ///< any name that no other game has
    std::uint32_t rules_version = 1;  ///< raise it when the same inputs may give other hashes
    std::string build;                ///< such as a commit; a desync and a struct for one build compare it
    std::uint32_t frames_per_second = 60;
    InputStyle input_style = InputStyle::held;
    bool inputs_are_commands = false;  ///< the inputs determine the command log, so a recording need not hold both
    /// Stands for the content in a handshake. Without it, the text in the setup is compared.
    std::optional<Hash> content_hash;
    /// For a rate that is not whole. `frames_per_second` is then the nearest whole number.
    std::optional<FrameRate> exact_rate;

    [[nodiscard]] FrameRate frame_rate() const { return exact_rate.value_or(FrameRate{frames_per_second, 1}); }
};

struct Input {
    bool present = true;  ///< false for a seat that is empty or whose player has dropped
    ByteSpan bytes;
};

/// What `Inputs::as` has met, so that a session can tell of input that a game reads as nothing.
struct InputSizes {
    std::size_t expected = 0;
    std::uint32_t fitting =
        0;  ///< a bit for each seat whose input was empty, or had the size of a type that it was read as
};

/// One frame's input from every seat. The bytes come from other machines, so a step must survive any. It is a
/// view, valid only during the call that it is passed to.
class Inputs {
public:
    template <class T>
    struct Pads {
        std::array<std::pair<Player, T>, max_players> pads{};
        std::size_t size = 0;

        [[nodiscard]] auto begin() const { return pads.begin(); }
        [[nodiscard]] auto end() const { return pads.begin() + static_cast<std::ptrdiff_t>(size); }
    };

    Inputs(std::span<const Input> seats, InputSizes* sizes = nullptr) : seats_(seats), sizes_(sizes) {
        LOCKSTOW_ASSERT(seats.size() <= max_players);
    }

    [[nodiscard]] std::uint8_t players() const { return static_cast<std::uint8_t>(seats_.size()); }
    const Input& operator[](Player player) const { return seats_[player.value]; }
    [[nodiscard]] std::span<const Input> seats() const { return seats_; }

    /// Each present player with their input as a `T`, a struct of integers and bools; input of another size gives
    /// `T{}`, and in a session a `WrongInputSize` notice.
    template <class T>
    requires std::has_unique_object_representations_v<T>
    [[nodiscard]] Pads<T> as() const {
        Pads<T> result;
        std::uint32_t fitting = 0;
        for (std::uint8_t seat = 0; seat < players(); ++seat) {
            const Input& input = seats_[seat];
            const bool fits = input.bytes.size() == sizeof(T);
            if (fits || input.bytes.empty()) fitting |= 1U << seat;
            if (!input.present) continue;
            result.pads[result.size++] = {Player{seat}, fits ? detail::read_input<T>(input.bytes) : T{}};
        }
        if (sizes_ != nullptr) *sizes_ = {sizeof(T), sizes_->fitting | fitting};
        return result;
    }

private:
    std::span<const Input> seats_;
    InputSizes* sizes_;
};

/// A simulation, as replays and sessions see it. A game supplies `info` and `step`, and puts its state in `store()`:
/// as tables, as a plain struct, as a cereal object, as an `Object` of its own, or any mix. The store then hashes,
/// rewinds, saves, loads and describes it.
class Game {
public:
    virtual ~Game() = default;

    /// What the game is. The answer must not change during a match.
    [[nodiscard]] virtual GameInfo info() const = 0;
    /// Runs the rules for one frame. Call `advance`, not this.
    virtual void step(const Inputs& inputs) = 0;

    /// Runs and ends one frame, and gives its hash. A `Session` or a `Playback` calls this for you. If `step` throws,
    /// all that was written since the last frame is undone.
    Hash advance(const Inputs& inputs) {
        run(inputs);
        return store_.end_frame();
    }
    /// `advance` for a frame that may be rewound: attached objects are hashed only if `Store::hash_of` asks.
    void advance_predicted(const Inputs& inputs) {
        run(inputs);
        store_.end_predicted_frame();
    }
    /// Call it from `step` to make this frame the match's last. A rollback takes it back with the frame.
    void end_match(MatchResult result) { store_.logs().result = result; }
    /// It lives as long as the game.
    Store& store() { return store_; }
    [[nodiscard]] const Store& store() const { return store_; }

    // The rest is optional. A part that returns false or nothing is missing, and a tool that needs it says so.

    /// Writes a guess at a player's input, given their last known one. False leaves it to `GameInfo::input_style`.
    virtual bool predict(Player /*player*/, ByteSpan /*last*/, ByteWriter& /*out*/) const { return false; }
    /// Whether the state is one that the rules could have reached. `load` calls this on every snapshot.
    virtual Status validate() { return {}; }
    /// Writes a plausible input for the next frame, without changing the state. `rate` is the mean number of commands.
    virtual bool random_input(Player /*player*/, Random& /*random*/, Fixed /*rate*/, ByteWriter& /*out*/) {
        return false;
    }
    /// The separate commands in an input, as views of it.
    [[nodiscard]] virtual std::optional<std::vector<ByteSpan>> split_input(ByteSpan /*input*/) const { return {}; }
    /// An input in words, for reports; `parse_input` reads those words back.
    [[nodiscard]] virtual std::optional<std::string> print_input(ByteSpan /*input*/) const { return {}; }
    [[nodiscard]] virtual Result<Bytes> parse_input(std::string_view /*text*/) const {
        return Error{"this game has no parse_input", ErrorCode::unsupported};
    }
    /// An event in words, for reports.
    [[nodiscard]] virtual std::optional<std::string> print_event(EventBytes /*event*/) const { return {}; }
    /// Names for rows and ids in dumps and diffs. The result may refer to the game, so it must not outlive it.
    [[nodiscard]] virtual std::unique_ptr<Naming> naming() const { return std::make_unique<Naming>(); }

protected:
    Game() { store_.clients_.push_back(&validation_); }

private:
    void run(const Inputs& inputs) {
        struct UndoUnlessDone {
            Store* store;
            ~UndoUnlessDone() {
                if (store != nullptr) store->abandon_frame();
            }
        } undo{&store_};
        store_.begin_frame();
        step(inputs);
        undo.store = nullptr;
    }

    struct Validation final : StoreClient {
        explicit Validation(Game& owner) : game(owner) {}
        Status validate() override { return game.validate(); }

        Game& game;
    };

    Store store_;
    Validation validation_{*this};
};

/// Makes a game in its starting state.
using GameFactory = std::function<Result<std::unique_ptr<Game>>(const MatchSetup&)>;

/// Makes a `G`, by its static `create(setup)` if it has one, which may refuse, else by its constructor from the setup.
/// Whatever that writes is the starting state.
template <class G>
Result<std::unique_ptr<G>> make_game(const MatchSetup& setup) {
    if (setup.players == 0 || setup.players > max_players)
        return Error{"a match has 1 to 16 players", ErrorCode::bad_argument};
    Result<std::unique_ptr<G>> game = [&]() -> Result<std::unique_ptr<G>> {
        if constexpr (requires { G::create(setup); }) {
            return G::create(setup);
        } else {
            return std::make_unique<G>(setup);
        }
    }();
    if (game) (*game)->store().start_as_made();
    return game;
}

/// `make_game<G>` as a function that tools can call whenever they need another game.
template <class G>
GameFactory factory_of() {
    return [](const MatchSetup& setup) -> Result<std::unique_ptr<Game>> {
        auto game = make_game<G>(setup);
        if (!game) return game.error();
        return std::move(*game);
    };
}

}  // namespace lockstow
