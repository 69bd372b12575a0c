#pragma once

#include <lockstow/replay/playback.hpp>
#include <lockstow/replay/recorder.hpp>

#include <stdexcept>

// A small game with held inputs, tables and a cereal object, in which faults can be planted.

namespace lockstow::test {

enum class Fault : std::uint8_t {
    none,
    unsaved,        ///< `trees[5].water` takes a value that is kept outside the store
    stale_cache,    ///< `trees[5].age` is set from a cache that no load rebuilds
    ui_random,      ///< the UI draws from the simulation's random stream
    address_order,  ///< `trees[5].fruit` depends on the order of pointers
    bypass,         ///< `trees[6].age` is written around its table
    heals,          ///< `trees[5].water` is wrong for three frames
    ledger,         ///< `ledger.sales[1]` is wrong for good
    other_event,    ///< an event differs, and no state does
};

/// Each fault first shows in this frame.
inline constexpr Frame fault_frame{100};

struct Build {
    Fault fault = Fault::none;
    bool new_fields = false;  ///< a later version, with `trees[].height` and `ledger.audits`
    std::uint32_t rules_version = 1;
    std::string id = "test.orchard";
};

Engine orchard(const Build& build = {});
/// Two players, and content that is the yield of a harvest. The first harvest is in `fault_frame`.
MatchSetup orchard_setup();

/// The inputs of one frame of the usual match. Player 1 is away from frame 40 to 49.
class OrchardInputs {
public:
    explicit OrchardInputs(Frame frame, std::uint64_t variant = 0);
    OrchardInputs(const OrchardInputs&) = delete;
    OrchardInputs& operator=(const OrchardInputs&) = delete;

    operator Inputs() const { return {seats_}; }

private:
    std::array<std::uint8_t, 2> pads_{};
    std::array<Input, 2> seats_{};
};

struct Recording {
    Build build;
    MatchSetup setup = orchard_setup();
    std::uint32_t frames = 200;
    bool changes = false;
    std::optional<Frame> other_input;  ///< the one frame in which the inputs are not the usual ones

    void write(std::unique_ptr<Sink> sink) const;
    [[nodiscard]] Bytes bytes() const;
    [[nodiscard]] Replay replay(const std::string& name = "recording") const;
};

/// The value, or an exception with the error's message, which fails a test.
template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return std::move(*result);
}

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

}  // namespace lockstow::test
