#include <lockstow/replay/detail/compare/desync_report.hpp>
#include <lockstow/replay/selftest.hpp>

#include <fmt/format.h>

namespace lockstow {

namespace {

constexpr std::uint32_t deepest_rollback = 8;

constexpr std::string_view advice(SelfCheck check) {
    switch (check) {
        case SelfCheck::audit:
            return "A row changed without going through its table. Write with `edit`, and do not keep its reference.";
        case SelfCheck::run_twice:
            return "The same inputs gave two results. Look for addresses, unordered containers, clocks and globals.";
        case SelfCheck::save_and_load:
        case SelfCheck::rollback:
            return "Going back did not undo everything. Look for state outside the store, or a cache that is not "
                   "rebuilt.";
        case SelfCheck::rejoin:
            return "A new game that loaded the state went another way. Look for state outside the store, or a cache "
                   "that is not rebuilt.";
    }
    return {};
}

/// A copy of one frame's inputs.
class KeptInputs {
public:
    void assign(std::span<const Input> inputs) {
        players_ = inputs.size();
        for (std::size_t seat = 0; seat < players_; ++seat) {
            bytes_[seat].assign(inputs[seat].bytes.begin(), inputs[seat].bytes.end());
            seats_[seat] = {inputs[seat].present, bytes_[seat]};
        }
    }
    [[nodiscard]] Inputs inputs() const { return std::span(seats_).first(players_); }

private:
    std::array<Bytes, max_players> bytes_;
    std::array<Input, max_players> seats_{};
    std::size_t players_ = 0;
};

class Selftest {
public:
    Selftest(const Replay& replay, const Engine& engine, const SelftestOptions& options)
        : replay_(replay), engine_(engine), every_(std::max(options.every_frames, 1U)) {}

    Result<SelftestResult> run(const ProgressCallback& progress) {
        if (Status made = make_games(); !made) return made.error();
        FrameReader reader(replay_);
        std::optional<Frame> unlike_recording;
        const RecordedFrame* frame = nullptr;
        if (twin_->store().hash() != plain().hash()) fail(SelfCheck::run_twice, *twin_, plain().frame(), false);
        while (!result_.failed && (frame = reader.next()) != nullptr) {
            if (Status loaded = load_all(frame->resync); !loaded) return loaded.error();
            if (Status tried = try_frame(*frame); !tried) return tried.error();
            if (!unlike_recording && plain().hash() != frame->hash) unlike_recording = frame->frame;
            if (!result_.failed) ++result_.frames;
            if (progress) progress(result_.frames, replay_.frames());
        }
        if (!reader.status()) return reader.status().error();
        if (!result_.failed) result_.divergence = detail::no_divergence(replay_, "this build");
        if (unlike_recording && !result_.failed) {
            result_.divergence.notes.push_back(fmt::format(
                "This build differs from the recording at frame {}; `bisect` says how.", unlike_recording->value));
        }
        return result_;
    }

private:
    Store& plain() { return plain_->store(); }

    Result<std::unique_ptr<Game>> new_game() {
        auto game = engine_.factory(replay_.header().setup);
        if (!game) return game.error().in(replay_.name());
        (*game)->store().keep_history(2 * deepest_rollback);
        (*game)->store().trace_objects(true);
        return game;
    }

    Status make_games() {
        if (Status playable = engine_.plays(replay_); !playable) return playable;
        for (std::unique_ptr<Game>* game : {&plain_, &twin_, &reloaded_, &rewound_}) {
            auto made = new_game();
            if (!made) return made.error();
            *game = std::move(*made);
        }
        if (!replay_.header().from_snapshot) return {};
        const Result<Bytes> start = replay_.snapshot(replay_.keyframes().front());
        return start ? load_all(*start) : start.error();
    }

    Status load_all(ByteSpan snapshot) {
        if (snapshot.empty()) return {};
        for (Game* game : {plain_.get(), twin_.get(), reloaded_.get(), rewound_.get()}) {
            if (Status loaded = game->store().load(snapshot); !loaded) return loaded.error().in(replay_.name());
        }
        return {};
    }

    Status try_frame(const RecordedFrame& recorded) {
        const Frame frame = plain().frame();
        const bool thorough = result_.frames % every_ == 0;
        kept(frame).assign(recorded.inputs);
        const Bytes before = thorough ? plain().save() : Bytes{};
        const Bytes as_for_a_peer = thorough ? plain().save(SaveFor::this_build) : Bytes{};
        plain_->advance(recorded.inputs);
        if (plain().audit_fault() ||
            (thorough && (plain().audit_all() || plain().hash_from_scratch() != plain().hash()))) {
            return fail_audit(frame, before);
        }
        if (!advance_and_compare(SelfCheck::run_twice, *twin_)) return {};
        reloaded_->advance(recorded.inputs);
        if (thorough && !load_and_compare(SelfCheck::save_and_load, *reloaded_, before)) return {};
        if (!roll_back(frame) || !thorough) return {};
        const auto joiner = new_game();
        if (!joiner) return joiner.error();
        load_and_compare(SelfCheck::rejoin, **joiner, as_for_a_peer);
        return {};
    }

    /// Mispredicts this frame as a repeat of the last, then goes back a varying distance and plays what happened.
    bool roll_back(Frame frame) {
        Store& store = rewound_->store();
        const std::uint32_t reach = std::min(frame - store.oldest_frame(), frame - plain().oldest_frame());
        rewound_->advance(kept(reach == 0 ? frame : frame - 1).inputs());
        store.rewind(frame - std::min(reach, frame.value % deepest_rollback));
        while (store.frame() <= frame) {
            if (!advance_and_compare(SelfCheck::rollback, *rewound_)) return false;
        }
        return true;
    }

    bool load_and_compare(SelfCheck check, Game& game, ByteSpan snapshot) {
        const Frame frame = plain().frame() - 1;
        if (const Status loaded = game.store().load(snapshot); !loaded) {
            begin_failure(check, frame).notes = {"The game cannot load its own save: " + loaded.error().message + "."};
            return false;
        }
        return advance_and_compare(check, game);
    }

    bool advance_and_compare(SelfCheck check, Game& game) {
        const Frame frame = game.store().frame();
        const bool same_hash = game.advance(kept(frame).inputs()) == plain().hash_of(frame);
        const FrameLogs& expected = plain().logs_of(frame);
        const FrameLogs& logs = game.store().logs_of(frame);
        if (same_hash && same_bytes(logs.events.span(), expected.events.span()) &&
            same_bytes(logs.outcomes.span(), expected.outcomes.span())) {
            return true;
        }
        fail(check, game, frame, true);
        if (same_hash) result_.divergence.notes.emplace_back("The states agree, but their events or outcomes do not.");
        return false;
    }

    Divergence& begin_failure(SelfCheck check, Frame frame) {
        result_.failed = check;
        return result_.divergence = {.kind = DivergenceKind::state,
                                     .frame = frame,
                                     .a = check == SelfCheck::audit ? "the journal" : "a plain run",
                                     .b = std::string(name_of(check)),
                                     .notes = {std::string(advice(check))}};
    }

    void fail(SelfCheck check, Game& game, Frame frame, bool ran) {
        Divergence& divergence = begin_failure(check, frame);
        if (!ran) divergence.kind = DivergenceKind::start;
        const FrameChanges expected = ran ? plain().changes_of(frame) : FrameChanges{};
        const FrameChanges changes = ran ? game.store().changes_of(frame) : FrameChanges{};
        divergence.fields = differing_fields(
            {plain().image(ran ? FrameCount::after(frame) : FrameCount::before(frame)), *plain_->naming(), &expected},
            {game.store().image(), *game.naming(), &changes});
    }

    /// Compares what the journal says of the frame with what is in memory.
    Status fail_audit(Frame frame, ByteSpan before) {
        Divergence& divergence = begin_failure(SelfCheck::audit, frame);
        if (const std::optional<AuditFault>& fault = plain().audit_fault()) {
            divergence.notes.push_back(fmt::format("It is row {} of `{}`.", fault->key, fault->table));
        }
        if (every_ != 1) divergence.notes.emplace_back("It may have happened earlier: check every frame to be sure.");
        if (before.empty()) return {};
        Result<StateImage> journalled = StateImage::from_snapshot(before);
        if (!journalled) return journalled.error();
        FrameChanges changes = plain().changes_of(frame);
        // The journal reads a row's last value from memory, so of a row that it has, only a write before its own shows.
        for (RowWrite& write : changes.rows) {
            RowImages& rows = journalled->tables[write.table];
            const auto known = rows.find(write.key);
            if (known == rows.end() || write.before.size() != write.after.size()) continue;
            for (std::size_t at = 0; at < write.after.size(); ++at) {
                if (write.before[at] != write.after[at]) known->second[at] = write.after[at];
            }
            write.after = known->second;
        }
        if (Status applied = journalled->apply(changes); !applied) return applied;
        divergence.fields = differing_fields({*journalled, *plain_->naming()}, {plain().image(), *plain_->naming()});
        return {};
    }

    KeptInputs& kept(Frame frame) { return kept_[frame.value % kept_.size()]; }

    const Replay& replay_;
    const Engine& engine_;
    std::uint32_t every_;
    std::unique_ptr<Game> plain_;
    std::unique_ptr<Game> twin_;
    std::unique_ptr<Game> reloaded_;
    std::unique_ptr<Game> rewound_;
    std::array<KeptInputs, deepest_rollback> kept_;
    SelftestResult result_;
};

}  // namespace

Result<SelftestResult> selftest(const Replay& replay, const Engine& engine, const SelftestOptions& options,
                                const ProgressCallback& progress) {
    if (Status whole = replay.check(); !whole) return whole.error();
    return Selftest(replay, engine, options).run(progress);
}

}  // namespace lockstow
