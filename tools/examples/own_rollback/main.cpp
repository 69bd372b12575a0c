// Only the rules and the recorder, inside a rollback library that the game keeps: no `Game` and no session. The
// program fails unless the recording and the confirmed events are those of the same match without any rollback.

#include "rollback.hpp"

#include <lockstow/replay/reader.hpp>
#include <lockstow/replay/recorder.hpp>
#include <lockstow/sim/core/event_feed.hpp>
#include <lockstow/sim/rules/world.hpp>

#include <algorithm>
#include <iostream>

using namespace lockstow;

namespace {

constexpr std::string_view armoury = R"(
item.sword.equip = { role = "weapon", places = ["right"], draw_frames = 8, stow_frames = 4 }
item.axe.equip = { role = "weapon", places = ["right"], draw_frames = 12, stow_frames = 6 }
item.potion = { max_stack = 99, consumed_on_use = 1 }
container.pack.capacity = 4
belt.plain.auto_populate = true
actor.knight = { containers = ["pack"], belt = "plain", starting_items = ["sword", "axe", "potion*99"] }
)";

/// Small limits make for a small, fixed state size.
constexpr WorldLimits small{.actors = 2, .stacks = 8, .traits = 0, .tag_parts = 0, .spawners = 0};

using Happening = std::pair<Frame, Event>;

class Knights final : public rollback::Callbacks {
public:
    Knights(const ContentPtr& content, std::unique_ptr<Sink> sink)
        : world_(content, {.players = 2, .limits = small}),
          knights_{spawn(Player{0}, "red"), spawn(Player{1}, "blue")},
          recorder_(start_recording(std::move(sink))) {}

    [[nodiscard]] std::size_t state_size() const { return static_cast<std::size_t>(world_.max_save_size()); }

    void save(std::span<std::uint8_t> state) override { LOCKSTOW_ASSERT(world_.save(state) != 0); }
    void load(std::span<const std::uint8_t> state) override {
        LOCKSTOW_ASSERT(world_.restore(state));
        recorder_.rewind(world_.frame());
        feed_.rewind(world_.frame());
    }
    void advance(rollback::Pads pads) override {
        world_.advance();
        // Button N presses belt slot N - 1, and 0 is no button.
        for (std::uint8_t seat = 0; seat < 2; ++seat) {
            if (pads[seat] != 0) world_.apply(Player{seat}, Press{knights_[seat], Slot{pads[seat] - 1U}});
        }
        world_.end_frame();
        const std::array seats{Input{.bytes = bytes_of(pads[0])}, Input{.bytes = bytes_of(pads[1])}};
        recorder_.record(Inputs(seats));
        feed_.record(world_.store());
    }
    void confirm(std::uint32_t frame) override {
        recorder_.confirm(Frame{frame});
        feed_.confirm(Frame{frame});
        // A game starts a sound on `predicted`, fades it on `cancelled`, and awards an achievement on `confirmed`.
        for (const FrameEvent& one : feed_.events()) {
            if (one.status == EventStatus::predicted) ++predicted;
            if (one.status == EventStatus::cancelled) ++cancelled;
            if (one.status == EventStatus::confirmed) confirmed.emplace_back(one.frame, one.event.as<Event>());
        }
        feed_.clear();
    }
    Status finish() { return recorder_->finish(); }

    std::size_t predicted = 0;
    std::size_t cancelled = 0;
    std::vector<Happening> confirmed;

private:
    ActorId spawn(Player player, const char* name) {
        return world_.apply(Spawn{.kind = id_of<KindId>("knight"), .player = player, .name = name}).actor;
    }
    Recorder start_recording(std::unique_ptr<Sink> sink) {
        ReplayHeader header{.game = {.id = "lockstow.own_rollback"},
                            .setup = {.players = 2, .content = world_.content().to_toml()},
                            .names = world_.content().names()};
        return {std::move(sink), std::move(header), world_.store()};
    }

    World world_;
    std::array<ActorId, 2> knights_;
    RollbackRecorder recorder_;
    EventFeed feed_;
};

/// The same match in a plain loop.
struct PlainRun {
    std::vector<Hash> hashes;
    std::vector<Happening> events;
};

PlainRun play_plainly(const ContentPtr& content, std::span<const rollback::Pads> match, const Replay& replay) {
    World world(content);
    LOCKSTOW_ASSERT(world.load(*replay.snapshot(replay.keyframes().front())));
    const std::vector<ActorId> knights = world.actors();
    PlainRun run;
    for (const rollback::Pads& pads : match) {
        world.advance();
        for (std::size_t seat = 0; seat < pads.size(); ++seat) {
            if (pads[seat] != 0) world.apply(Press{knights[seat], Slot{pads[seat] - 1U}});
        }
        for (const Event& event : world.events()) run.events.emplace_back(world.frame(), event);
        run.hashes.push_back(world.end_frame());
    }
    return run;
}

bool holds_only_what_happened(const Replay& replay, std::span<const rollback::Pads> match, const PlainRun& plain) {
    FrameReader reader(replay);
    for (std::size_t at = 0; at < match.size(); ++at) {
        const RecordedFrame* const frame = reader.next();
        if (frame == nullptr || frame->hash != plain.hashes[at]) return false;
        if (rollback::Pads{frame->inputs[0].bytes[0], frame->inputs[1].bytes[0]} != match[at]) return false;
    }
    return reader.next() == nullptr && replay.complete();
}

Status play_and_check(const std::string& path) {
    std::vector<rollback::Pads> match(600);
    Random random = Random::stream(1, "pads");
    for (rollback::Pads& pads : match) {
        for (std::uint8_t& pad : pads) pad = random.chance(1, 8) ? random.between<std::uint8_t>(1, 3) : std::uint8_t{0};
    }
    const Result<ContentPtr> content = Content::parse(armoury);
    if (!content) return content.error();
    Result<std::unique_ptr<Sink>> sink = atomic_file_sink(path);
    if (!sink) return sink.error();

    Knights game(*content, std::move(*sink));
    rollback::play(game, game.state_size(), match, 5);
    if (Status finished = game.finish(); !finished) return finished;
    std::cout << "a state of " << game.state_size() << " bytes; events: " << game.predicted << " predicted, "
              << game.cancelled << " cancelled, " << game.confirmed.size() << " confirmed\n";

    const Result<Replay> replay = Replay::open(path);
    if (!replay) return replay.error();
    const PlainRun plain = play_plainly(*content, match, *replay);
    if (game.cancelled == 0) return Error{"nothing was mispredicted, so this match shows nothing"};
    if (!holds_only_what_happened(*replay, match, plain)) return Error{"the recording holds a misprediction"};
    if (game.confirmed != plain.events || game.predicted != game.cancelled + game.confirmed.size()) {
        return Error{"an event was lost, or fired twice"};
    }
    std::cout << path << " holds no misprediction, and each event fired once\n";
    return {};
}

}  // namespace

int main(int argc, char** argv) {
    const Status status = argc == 2 ? play_and_check(argv[1]) : Error{"usage: own_rollback OUT.lsr"};
    if (!status) std::cerr << status.error().message << '\n';
    return status ? 0 : 1;
}
