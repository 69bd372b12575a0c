#include "setups.hpp"

#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>

namespace lockstow::c_api {

GameHandle& readable(GameArgument game) {
    GameHandle& handle = game.handle;
    if (handle.broken) fail(LOCKSTOW_CALLBACK_FAILED, "the game's load refused what its save wrote");
    if (handle.phase == Phase::in_callback)
        fail(LOCKSTOW_WRONG_STATE, "of the callbacks, only create and step may use the game, and validate may read it");
    return handle;
}

namespace {

void check_at_rest(const GameHandle& game) {
    if (game.phase != Phase::idle) fail(LOCKSTOW_WRONG_STATE, "this cannot be done from one of the game's callbacks");
    if (game.in_session) fail(LOCKSTOW_WRONG_STATE, "a session has this game; free that session first");
    if (game.in_playback) fail(LOCKSTOW_WRONG_STATE, "a playback has this game, and only it may change it");
}

/// The rules alone also take commands between the inputs, so their recording is a script of all that was applied.
void record_frame(GameHandle& game, const Inputs& inputs) {
    Recording& recording = *game.recording;
    const Store& store = game.game->store();
    const Seats script{Input{true, store.latest_logs().commands.span()}};
    recording.recorder.record(game.rules_alone ? Inputs(std::span(script).first(inputs.players())) : inputs);
    recording.end = store.frame();
    if (!recording.holds_back) recording.recorder.confirm(store.frame());
}

void save_snapshot(LockstowGame* game, SaveFor purpose, void* buffer, std::size_t capacity, std::size_t* size) {
    GameHandle& handle = readable(game);
    // A session or a playback leaves its game between frames.
    if (handle.phase != Phase::idle || !(handle.in_session || handle.in_playback)) between_frames(handle);
    const Store& store = handle.game->store();
    LOCKSTOW_AT(size) = buffer != nullptr ? store.save({static_cast<std::uint8_t*>(buffer), capacity}, purpose) : 0;
    if (*size == 0 && has_room(buffer, capacity, store.save_size(purpose), size)) {
        fail(LOCKSTOW_CALLBACK_FAILED, "the game's save wrote other bytes the second time");
    }
}

/// Takes the game back to `frame` by calling `go`, if its recording can follow.
template <class Go>
void go_back(GameHandle& game, Frame frame, Go go) {
    std::optional<Recording>& recording = game.recording;
    if (recording && !recording->holds_back) {
        fail(LOCKSTOW_WRONG_STATE, "a recording can go back only with LOCKSTOW_RECORD_ROLLBACK");
    }
    if (recording && frame > std::max(recording->end, recording->recorder->next_frame())) {
        fail(LOCKSTOW_WRONG_STATE, "frame " + std::to_string(frame.value) + " is ahead of the recording");
    }
    go(game.game->store());
    game.mid_frame = false;
    if (recording) {
        recording->recorder.rewind(frame);
        recording->end = frame;
    }
    readable(game);
}

}  // namespace

void load_snapshot(LockstowGame* game, ByteSpan snapshot, const LoadOptions& options) {
    GameHandle& handle = at_rest(game);
    if (handle.recording) fail(LOCKSTOW_WRONG_STATE, "finish the recording first");
    require(handle.game->store().load(snapshot, options), LOCKSTOW_BAD_DATA);
    handle.mid_frame = false;
}

void GameHandle::check_free() const {
    check_at_rest(*this);
    if (!owned) fail(LOCKSTOW_WRONG_STATE, "a tool made this game, and will free it");
}

GameHandle& at_rest(GameArgument game) {
    GameHandle& handle = readable(game);
    check_at_rest(handle);
    return handle;
}

GameHandle& between_frames(GameArgument game) {
    GameHandle& handle = at_rest(game);
    if (handle.mid_frame) fail(LOCKSTOW_WRONG_STATE, "commands have begun a frame; end it with lockstow_advance");
    return handle;
}

Store& store_being_made(GameArgument game) {
    const GameHandle& handle = readable(game);
    if (handle.phase != Phase::creating) fail(LOCKSTOW_WRONG_STATE, "only create may do this");
    return handle.game->store();
}

void point_at_rules(GameHandle& handle, RulesGame& game) {
    handle.game = &game;
    handle.world = &game.world();
    handle.rules_alone = true;
}

void copy_to_c(std::span<const Input> seats, std::span<LockstowInput> into) {
    std::transform(seats.begin(), seats.end(), into.begin(), [](const Input& input) {
        return LockstowInput{input.present, input.bytes.data(), input.bytes.size()};
    });
}

World& world_of(GameArgument game) {
    World* const world = readable(game).world;
    if (world == nullptr) fail(LOCKSTOW_WRONG_STATE, "this game's type does not have uses_rules");
    return *world;
}

Inputs inputs_of(const GameHandle& game, const LockstowInput* inputs, std::size_t count, Seats& seats) {
    check_range("the number of inputs", count, 0, game.setup.players);
    for (std::size_t seat = 0; seat < count; ++seat) {
        const LockstowInput& input = not_null(inputs, "inputs")[seat];
        seats[seat] = {input.present, input.present ? span_of(input.data, input.size) : ByteSpan()};
    }
    return {std::span(seats).first(game.setup.players)};
}

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_content_parse(const char* toml, size_t size, LockstowContent** content) {
    return make_handle(content, [&] {
        return std::make_unique<ContentHandle>(require(Content::parse(as_text(span_of(toml, size)))));
    });
}

LockstowStatus lockstow_content_read(const char* path, LockstowContent** content) {
    return make_handle(content, [&] {
        const std::string toml =
            require(read_whole_file(LOCKSTOW_TEXT(path), max_content_bytes), LOCKSTOW_SYSTEM_ERROR);
        return std::make_unique<ContentHandle>(
            require(Content::check(std::array{ContentText{toml, path, 1, true}}).result()));
    });
}

void lockstow_content_free(LockstowContent* content) { free_handle<ContentHandle>(content); }

LockstowStatus lockstow_game_new(const LockstowGameType* type, const LockstowSetup* setup, LockstowGame** game) {
    return make_handle(game, [&] {
        const LockstowSetup given = LOCKSTOW_READ(setup);
        auto made = std::make_unique<GameHandle>();
        made->setup = match_setup_of(given, type == nullptr);
        if (type != nullptr) {
            made->owned = make_callback_game(LOCKSTOW_READ(type), *made, given);
            return made;
        }
        not_null(given.content, "the rules need content, but the setup's");
        auto rules = std::make_unique<RulesGame>(content_of(given), made->setup, rules_settings_of(given));
        rules->store().start_as_made();
        point_at_rules(*made, *rules);
        made->owned = std::move(rules);
        return made;
    });
}

LockstowStatus lockstow_game_free(LockstowGame* game) { return free_handle<GameHandle>(game); }

LockstowStatus lockstow_advance(LockstowGame* game, const LockstowInput* inputs, size_t count, uint64_t* hash) {
    return guarded([&] {
        GameHandle& handle = at_rest(game);
        Seats seats{};
        const Inputs all = inputs_of(handle, inputs, count, seats);
        const Hash ended = handle.game->advance(all);
        handle.mid_frame = false;
        if (handle.recording) record_frame(handle, all);
        if (hash != nullptr) *hash = ended;
    });
}

LockstowStatus lockstow_end_match(LockstowGame* game, uint32_t winners, uint32_t detail) {
    return guarded([&] {
        const GameHandle& handle = readable(game);
        if (handle.phase != Phase::stepping)
            fail(LOCKSTOW_WRONG_STATE, "only step may end the match, and not in a transaction");
        check_range("winners, a bit for each seat,", winners, 0, (1U << handle.setup.players) - 1);
        handle.game->end_match({winners, detail});
    });
}

LockstowStatus lockstow_result(LockstowGame* game, LockstowResult* result) {
    return guarded([&] { LOCKSTOW_AT(result) = to_c(readable(game).game->store().latest_logs().result); });
}

LockstowStatus lockstow_fail(LockstowGame* game, const char* message) {
    return guarded([&] {
        GameHandle& handle = GameHandle::of(game);
        if (!handle.in_step && handle.phase != Phase::creating)
            fail(LOCKSTOW_WRONG_STATE, "only step may fail its frame, and create its setup");
        handle.failure = LOCKSTOW_TEXT(message);
    });
}

LockstowStatus lockstow_frame(LockstowGame* game, uint32_t* frame) {
    return guarded([&] { LOCKSTOW_AT(frame) = readable(game).game->store().frame().value; });
}

LockstowStatus lockstow_hash(LockstowGame* game, uint64_t* hash) {
    return guarded([&] { LOCKSTOW_AT(hash) = readable(game).game->store().hash(); });
}

LockstowStatus lockstow_keep_history(LockstowGame* game, uint32_t frames) {
    return guarded(
        [&] { at_rest(game).game->store().keep_history(in_range<uint32_t>("frames", frames, 1, 1U << 20U)); });
}

LockstowStatus lockstow_rewind(LockstowGame* game, uint32_t frame) {
    return guarded([&] {
        go_back(at_rest(game), Frame{frame}, [&](Store& store) {
            check_range("frame", frame, store.oldest_frame().value, store.frame().value);
            store.rewind(Frame{frame});
        });
    });
}

LockstowStatus lockstow_emit(LockstowGame* game, uint32_t type, const void* data, size_t size) {
    return guarded([&] {
        const GameHandle& handle = readable(game);
        if (!handle.in_step) fail(LOCKSTOW_WRONG_STATE, "only step may emit an event");
        check_range("size", size, 0, 0xFFFF);
        handle.game->store().emit({in_range<uint16_t>("type", type, 0, Event::event_type - 1), span_of(data, size)});
    });
}

LockstowStatus lockstow_own_events(LockstowGame* game, LockstowOwnEvent* events, size_t capacity, size_t* size) {
    return guarded([&] {
        const ByteSpan log = readable(game).game->store().latest_logs().events.span();
        const auto for_each_own = [&](const auto& visit) {
            for (ByteReader in(log); !in.done();) {
                if (const EventBytes event = EventBytes::read(in); event.type < Event::event_type) visit(event);
            }
        };
        std::size_t count = 0;
        for_each_own([&](EventBytes /*event*/) { ++count; });
        if (!has_room(events, capacity, count, size)) return;
        for_each_own([&](EventBytes event) { *events++ = {event.type, event.bytes.data(), event.bytes.size()}; });
    });
}

LockstowStatus lockstow_label(LockstowGame* game, const char* system) {
    return guarded([&] {
        GameHandle& handle = readable(game);
        if (handle.phase != Phase::stepping) fail(LOCKSTOW_WRONG_STATE, "only step may label its writes");
        handle.label.reset();
        if (system != nullptr) handle.label.emplace(handle.game->store(), std::string_view(system));
    });
}

LockstowStatus lockstow_labels_matter(LockstowGame* game, const bool** flag) {
    return guarded([&] { LOCKSTOW_AT(flag) = &readable(game).labels_matter; });
}

LockstowStatus lockstow_save(LockstowGame* game, void* buffer, size_t capacity, size_t* size) {
    return guarded([&] { save_snapshot(game, SaveFor::any_build, buffer, capacity, size); });
}

LockstowStatus lockstow_save_for_this_build(LockstowGame* game, void* buffer, size_t capacity, size_t* size) {
    return guarded([&] { save_snapshot(game, SaveFor::this_build, buffer, capacity, size); });
}

LockstowStatus lockstow_load(LockstowGame* game, const void* data, size_t size) {
    return guarded([&] { load_snapshot(game, span_of(data, size), {}); });
}

LockstowStatus lockstow_load_allowing_loss(LockstowGame* game, const void* data, size_t size) {
    return guarded([&] { load_snapshot(game, span_of(data, size), {.allow_loss = true}); });
}

LockstowStatus lockstow_restore(LockstowGame* game, const void* data, size_t size) {
    return guarded([&] {
        const ByteSpan snapshot = span_of(data, size);
        GameHandle& handle = at_rest(game);
        const Frame frame = require(detail::open_snapshot(snapshot), LOCKSTOW_BAD_DATA).header.frames_run.next();
        go_back(handle, frame, [&](Store& store) { require(store.restore(snapshot), LOCKSTOW_BAD_DATA); });
    });
}

LockstowStatus lockstow_max_save_size(LockstowGame* game, uint64_t* size) {
    return guarded([&] {
        const GameHandle& handle = readable(game);
        if (!handle.rules_alone) fail(LOCKSTOW_WRONG_STATE, "only the rules alone have a known largest size");
        LOCKSTOW_AT(size) = handle.world->max_save_size();
    });
}
