#pragma once

#include <lockstow/sim/core/bytes.hpp>
#include <lockstow/sim/core/ids.hpp>

#include <array>
#include <iterator>
#include <optional>

namespace lockstow {

/// An event is plain data without padding, with a number that tells it from the other kinds of event in its game.
/// A game's own numbers are below 0xFF00.
template <class T>
concept EventType = std::has_unique_object_representations_v<T> && sizeof(T) <= 0xFFFF && requires {
    { T::event_type } -> std::convertible_to<std::uint16_t>;
};

/// One event of any kind. An event log is a run of these: type and size as 16 bits each, then the bytes.
struct EventBytes {
    std::uint16_t type = 0;
    ByteSpan bytes;

    /// Events from this number up belong to the store's `CommandTrack`, which gives them again when it is replayed.
    static constexpr std::uint16_t first_track_type = 0xFF00;
    [[nodiscard]] bool is_from_track() const { return type >= first_track_type; }

    template <EventType T>
    static constexpr std::size_t logged_size = 2 * sizeof(std::uint16_t) + sizeof(T);
    /// Fills that many bytes of a log, and returns their end.
    template <EventType T>
    static std::uint8_t* write(std::uint8_t* at, const T& event) {
        constexpr std::array<std::uint16_t, 2> head{T::event_type, sizeof(T)};
        std::memcpy(at, head.data(), sizeof head);
        std::memcpy(at + sizeof head, &event, sizeof(T));
        return at + logged_size<T>;
    }
    /// Takes the next event off a log.
    static EventBytes read(ByteReader& log) {
        const auto type = log.raw<std::uint16_t>();
        return {type, log.bytes(log.raw<std::uint16_t>())};
    }

    template <EventType T>
    [[nodiscard]] bool is() const {
        return type == T::event_type && bytes.size() == sizeof(T);
    }
    template <EventType T>
    [[nodiscard]] T as() const {
        return ByteReader(bytes).raw<T>();
    }
};

/// The events of one type in a log. A loop may add events as it goes, and then reaches them too.
template <EventType T>
class Events {
public:
    class Iterator {
    public:
        Iterator(const ByteWriter& log, std::size_t offset) : log_(&log), offset_(offset) { skip_others(); }

        T operator*() const { return current().template as<T>(); }
        Iterator& operator++() {
            pass();
            skip_others();
            return *this;
        }
        bool operator==(std::default_sentinel_t /*end*/) const { return offset_ >= log_->size(); }

    private:
        [[nodiscard]] EventBytes current() const {
            ByteReader reader(log_->span().subspan(offset_));
            return EventBytes::read(reader);
        }
        void pass() { offset_ += 2 * sizeof(std::uint16_t) + current().bytes.size(); }
        void skip_others() {
            while (offset_ < log_->size() && !current().template is<T>()) pass();
        }

        const ByteWriter* log_;
        std::size_t offset_;
    };

    explicit Events(const ByteWriter& log, std::size_t offset = 0) : log_(&log), offset_(offset) {}

    [[nodiscard]] Iterator begin() const { return {*log_, offset_}; }
    [[nodiscard]] std::default_sentinel_t end() const { return {}; }

private:
    const ByteWriter* log_;
    std::size_t offset_;
};

/// How a match ended.
struct MatchResult {
    std::uint32_t winners = 0;  ///< a bit for each seat; none for a draw
    std::uint32_t detail = 0;   ///< the game's own, such as a score or a reason

    static constexpr MatchResult won_by(Player player, std::uint32_t detail = 0) {
        return {1U << player.value, detail};
    }
    [[nodiscard]] constexpr bool has_won(Player player) const { return ((winners >> player.value) & 1U) != 0; }
    bool operator==(const MatchResult&) const = default;
};

/// What a frame leaves behind besides its state. Rewinding a frame takes these back with it.
struct FrameLogs {
    ByteWriter events;                  ///< see `EventBytes`
    std::optional<MatchResult> result;  ///< if the frame ended the match

    // The rest is empty unless the store has a `CommandTrack`.

    ByteWriter commands;  ///< in the track's own format
    ByteWriter outcomes;  ///< one byte for each command: how it ended
    /// The hash of the track's own tables, if the frame may have changed them and they are not all of the state.
    std::optional<Hash> track_hash;
};

/// A part of a game that changes its own tables only through commands, and logs each in `FrameLogs`. Register it with
/// `Store::add_track`. Recordings then keep its commands, so it can be replayed and checked without the rest of the
/// game, and a desync names the command that wrote a field. The store and the replay format never read a command.
class CommandTrack {
public:
    virtual ~CommandTrack() = default;

    /// The command at the start of `commands`, in words.
    [[nodiscard]] virtual std::string command_text(ByteSpan commands) const = 0;
    /// The sum of its tables' hashes, or nothing if the frame left them alone. Called once as a frame ends, unless that
    /// frame wrote no row and ran no command.
    virtual std::optional<Hash> frame_hash() = 0;
};

}  // namespace lockstow
