#include "handles.hpp"

#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>

namespace lockstow::c_api {

LockstowGame& readable(LockstowGame* game) {
    if (LOCKSTOW_AT(game).broken) fail(LOCKSTOW_CALLBACK_FAILED, "the game's load refused what its save wrote");
    if (game->phase == Phase::in_callback)
        fail(LOCKSTOW_WRONG_STATE, "of the callbacks, only create and step may use the game");
    return *game;
}

namespace {

void check_at_rest(const LockstowGame& game) {
    if (game.phase != Phase::idle) fail(LOCKSTOW_WRONG_STATE, "this cannot be done from one of the game's callbacks");
    if (game.in_session) fail(LOCKSTOW_WRONG_STATE, "a session has this game; free that session first");
}

RulesSettings rules_settings_of(const LockstowSetup& setup) {
    const auto or_usual = [](std::uint32_t given, std::uint32_t usual) { return given != 0 ? given : usual; };
    const WorldLimits usual;
    const LockstowLimits& most = setup.limits;
    return {.cheats = setup.cheats,
            .limits = {or_usual(most.actors, usual.actors), or_usual(most.stacks, usual.stacks),
                       or_usual(most.traits, usual.traits), or_usual(most.tag_parts, usual.tag_parts),
                       or_usual(most.spawners, usual.spawners)}};
}

Recording& recording_of(LockstowGame* game) {
    std::optional<Recording>& recording = at_rest(game).recording;
    if (!recording) fail(LOCKSTOW_WRONG_STATE, "the game is not being recorded");
    return *recording;
}

/// The rules alone also take commands between the inputs, so their recording is a script of all that was applied.
void record_frame(LockstowGame& game, const Inputs& inputs) {
    Recording& recording = *game.recording;
    const Store& store = game.game->store();
    const Seats script{Input{true, store.latest_logs().commands.span()}};
    recording.recorder.record(game.rules_alone ? Inputs(std::span(script).first(inputs.players())) : inputs);
    recording.end = store.frame();
    if (!recording.holds_back) recording.recorder.confirm(store.frame());
}

void save_snapshot(LockstowGame* game, SaveFor purpose, void* buffer, std::size_t capacity, std::size_t* size) {
    const Store& store =
        (readable(game).in_session && game->phase == Phase::idle ? *game : between_frames(game)).game->store();
    LOCKSTOW_AT(size) = buffer != nullptr ? store.save({static_cast<std::uint8_t*>(buffer), capacity}, purpose) : 0;
    if (*size == 0 && has_room(buffer, capacity, store.save_size(purpose), size)) {
        fail(LOCKSTOW_CALLBACK_FAILED, "the game's save wrote other bytes the second time");
    }
}

/// Takes the game back to `frame` by calling `go`, if its recording can follow.
template <class Go>
void go_back(LockstowGame& game, Frame frame, Go go) {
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
    readable(&game);
}

}  // namespace

void load_snapshot(LockstowGame* game, ByteSpan snapshot, const LoadOptions& options) {
    if (at_rest(game).recording) fail(LOCKSTOW_WRONG_STATE, "finish the recording first");
    require(game->game->store().load(snapshot, options), LOCKSTOW_BAD_DATA);
    game->mid_frame = false;
}

LockstowGame& at_rest(LockstowGame* game) {
    check_at_rest(readable(game));
    return *game;
}

LockstowGame& between_frames(LockstowGame* game) {
    if (at_rest(game).mid_frame)
        fail(LOCKSTOW_WRONG_STATE, "commands have begun a frame; end it with lockstow_advance");
    return *game;
}

World& world_of(LockstowGame* game) {
    if (readable(game).world == nullptr) fail(LOCKSTOW_WRONG_STATE, "this game's type does not have uses_rules");
    return *game->world;
}

Inputs inputs_of(const LockstowGame& game, const LockstowInput* inputs, std::size_t count, Seats& seats) {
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
    return guarded([&] {
        LOCKSTOW_AT(content) = nullptr;
        *content = new LockstowContent{require(Content::parse(as_text(span_of(toml, size))))};
    });
}

LockstowStatus lockstow_content_read(const char* path, LockstowContent** content) {
    return guarded([&] {
        LOCKSTOW_AT(content) = nullptr;
        const std::string toml =
            require(read_whole_file(LOCKSTOW_TEXT(path), max_content_bytes), LOCKSTOW_SYSTEM_ERROR);
        *content = new LockstowContent{require(Content::check(std::array{ContentText{toml, path, 1, true}}).result())};
    });
}

void lockstow_content_free(LockstowContent* content) { delete content; }

LockstowStatus lockstow_game_new(const LockstowGameType* type, const LockstowSetup* setup, LockstowGame** game) {
    return guarded([&] {
        LOCKSTOW_AT(game) = nullptr;
        auto made = std::make_unique<LockstowGame>();
        made->setup.players = in_range<std::uint8_t>("players", LOCKSTOW_AT(setup).players, 1, max_players);
        made->setup.seed = setup->seed;
        if (type == nullptr || type->uses_rules) not_null(setup->content, "the rules need content, but the setup's");
        const ContentPtr content = setup->content != nullptr ? setup->content->content : nullptr;
        if (content) made->setup.content = content->to_toml();
        const RulesSettings rules = rules_settings_of(*setup);
        if (type != nullptr) {
            made->setup.settings = pack_settings(rules, span_of(setup->settings, setup->settings_size));
            made->owned = make_callback_game(*type, *made, content);
        } else {
            check_range("settings_size, without a type,", setup->settings_size, 0, 0);
            made->setup.settings = rules.to_bytes();
            auto rules_game = std::make_unique<RulesGame>(content, made->setup, rules);
            rules_game->store().start_as_made();
            made->game = rules_game.get();
            made->world = &rules_game->world();
            made->rules_alone = true;
            made->owned = std::move(rules_game);
        }
        *game = made.release();
    });
}

LockstowStatus lockstow_game_free(LockstowGame* game) {
    return guarded([&] {
        if (game == nullptr) return;
        check_at_rest(*game);
        if (!game->owned) fail(LOCKSTOW_WRONG_STATE, "a tool made this game, and will free it");
        delete game;
    });
}

LockstowStatus lockstow_advance(LockstowGame* game, const LockstowInput* inputs, size_t count, uint64_t* hash) {
    return guarded([&] {
        Seats seats{};
        const Inputs all = inputs_of(at_rest(game), inputs, count, seats);
        const Hash ended = game->game->advance(all);
        game->mid_frame = false;
        if (game->recording) record_frame(*game, all);
        if (hash != nullptr) *hash = ended;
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
        if (!readable(game).in_step) fail(LOCKSTOW_WRONG_STATE, "only step may emit an event");
        check_range("size", size, 0, 0xFFFF);
        game->game->store().emit({in_range<uint16_t>("type", type, 0, Event::event_type - 1), span_of(data, size)});
    });
}

LockstowStatus lockstow_label(LockstowGame* game, const char* system) {
    return guarded([&] {
        if (readable(game).phase != Phase::stepping) fail(LOCKSTOW_WRONG_STATE, "only step may label its writes");
        game->label.reset();
        if (system != nullptr) game->label.emplace(game->game->store(), std::string_view(system));
    });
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
        at_rest(game);
        const Frame frame = require(detail::open_snapshot(snapshot), LOCKSTOW_BAD_DATA).header.frames_run.next();
        go_back(*game, frame, [&](Store& store) { require(store.restore(snapshot), LOCKSTOW_BAD_DATA); });
    });
}

LockstowStatus lockstow_max_save_size(LockstowGame* game, uint64_t* size) {
    return guarded([&] {
        if (!readable(game).rules_alone) fail(LOCKSTOW_WRONG_STATE, "only the rules alone have a known largest size");
        LOCKSTOW_AT(size) = game->world->max_save_size();
    });
}

LockstowStatus lockstow_record_start(LockstowGame* game, const char* path, uint32_t flags) {
    return guarded([&] {
        if (between_frames(game).recording) fail(LOCKSTOW_WRONG_STATE, "the game is being recorded already");
        check_range("flags", flags, 0, LOCKSTOW_RECORD_CHANGES | LOCKSTOW_RECORD_ROLLBACK);
        ReplayHeader header = ReplayHeader::of(*game->game, game->setup);
        header.has_changes = (flags & LOCKSTOW_RECORD_CHANGES) != 0;
        if (game->rules_alone) {
            RulesSettings rules = require(RulesSettings::from_bytes(game->setup.settings), LOCKSTOW_INTERNAL_ERROR);
            rules.scripted = true;
            header.setup.settings = rules.to_bytes();
        }
        Store& store = game->game->store();
        Recorder recorder(require(file_sink(LOCKSTOW_TEXT(path)), LOCKSTOW_SYSTEM_ERROR), std::move(header), store);
        require(recorder.status(), LOCKSTOW_SYSTEM_ERROR);
        game->recording.emplace(
            Recording{RollbackRecorder(std::move(recorder)), (flags & LOCKSTOW_RECORD_ROLLBACK) != 0, store.frame()});
    });
}

LockstowStatus lockstow_record_confirm(LockstowGame* game, uint32_t frame) {
    return guarded([&] { recording_of(game).recorder.confirm(Frame{frame}); });
}

LockstowStatus lockstow_record_mark(LockstowGame* game, const char* text) {
    return guarded([&] { recording_of(game).recorder->mark(LOCKSTOW_TEXT(text)); });
}

LockstowStatus lockstow_record_flush(LockstowGame* game) {
    return guarded([&] {
        RollbackRecorder& recorder = recording_of(game).recorder;
        recorder->flush();
        require(recorder->status(), LOCKSTOW_SYSTEM_ERROR);
    });
}

LockstowStatus lockstow_record_finish(LockstowGame* game) {
    return guarded([&] {
        const Status finished = recording_of(game).recorder->finish();
        game->recording.reset();
        game->game->store().trace_objects(false);
        require(finished, LOCKSTOW_SYSTEM_ERROR);
    });
}
