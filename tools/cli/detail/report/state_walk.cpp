#include <lockstow/cli/detail/report/state_walk.hpp>
#include <lockstow/replay/detail/compare/differences.hpp>

#include <fmt/format.h>

#include <set>

namespace lockstow::cli::report {
namespace {

std::string table_row_name(const TableSchema& table, std::uint64_t key) {
    return fmt::format("state {} {}", table.name, key);
}

std::string object_row_name(const std::string& path) { return "state . " + path; }

std::string spaced_hex(ByteSpan bytes) {
    std::string text;
    for (const std::uint8_t byte : bytes) text += fmt::format("{}{:02x}", text.empty() ? "" : " ", byte);
    return text;
}

}  // namespace

StateWalk::StateWalk(const Replay& replay, const Engine& engine, Timeline& out)
    : replay_(replay), out_(out), naming_(engine.naming(replay)) {
    if (auto game = engine.game_for(replay)) game_ = std::move(*game);
}

Status StateWalk::start(Frame from) {
    const Keyframe& keyframe = replay_.keyframe_before(FrameCount::before(from));
    if (Status loaded = load(keyframe); !loaded) return loaded;
    reader_.emplace(replay_, keyframe.frames_run.next(), ReadChanges::yes);
    while (state_.frames_run.next() < from && step(replay_.end_frame()) != nullptr) {
    }
    writing_ = true;
    out_.move_to(state_.frames_run);
    write_whole_state();
    return status_;
}

const RecordedFrame* StateWalk::step(Frame end) {
    const RecordedFrame* const frame = reader_->next();
    status_ = reader_->status();
    if (frame == nullptr || frame->frame >= end) return nullptr;
    if (writing_) out_.move_to(FrameCount::after(frame->frame));
    status_ = follow(*frame);
    state_.frames_run = FrameCount::after(frame->frame);
    state_.hash = frame->hash;
    return status_ ? frame : nullptr;
}

Status StateWalk::follow(const RecordedFrame& frame) {
    if (!frame.resync.empty()) {
        out_.set_cause("a resynchronisation");
        if (Status loaded = load(frame.resync); !loaded) return loaded;
    }
    write_inputs(frame);
    if (replay_.header().has_changes) {
        write_events(frame.events);
        return frame.changes != nullptr ? apply(*frame.changes) : Status{};
    }
    if (state() != nullptr && game_) {
        if (game_->advance(frame.inputs) == frame.hash) {
            write_events(game_->store().latest_logs().events.span());
            return apply(game_->store().changes_of(frame.frame));
        }
        unknown_because_ = fmt::format("This build does not give the recorded state at frame {}", frame.frame.value);
    } else if (state() != nullptr && frame.hash != state_.hash) {
        unknown_because_ = "This build cannot play this recording";
    }
    const Keyframe& keyframe = replay_.keyframe_before(FrameCount::after(frame.frame));
    if (state() != nullptr || keyframe.frames_run != FrameCount::after(frame.frame) || keyframe.resync) return {};
    out_.set_cause("");
    return load(keyframe);
}

Status StateWalk::load(const Keyframe& keyframe) {
    const Result<Bytes> snapshot = replay_.snapshot(keyframe);
    return snapshot ? load(*snapshot) : snapshot.error();
}

Status StateWalk::load(ByteSpan snapshot) {
    Result<StateImage> image = StateImage::from_snapshot(snapshot);
    if (!image) return image.error().in(replay_.name());
    state_ = std::move(*image);
    unknown_because_.clear();
    if (game_) game_->store().name_fields(state_);
    if (game_ && !replay_.header().has_changes) {
        Store& store = game_->store();
        // The game's changes name tables by position, so they are of use only in the recording's own layout.
        if (store.schema() != state_.schema || !store.load(snapshot, {.allow_loss = true})) game_.reset();
        if (game_) store.trace_objects(true);
    }
    if (writing_) write_whole_state();
    return {};
}

Status StateWalk::apply(const FrameChanges& changes) {
    if (const Status applied = state_.apply(changes); !applied) return applied.error().in(replay_.name());
    if (!writing_) return {};
    const auto blame = [&](std::uint32_t cause) {
        out_.set_cause(cause < changes.causes.size() ? changes.causes[cause] : "");
    };
    // Rows are named in the schema's order, as in a whole state: a naming finds a row's owner at once if it has just
    // named that. A row that is gone by the end of the frame needs no name.
    std::map<std::pair<std::uint32_t, std::uint64_t>, std::string> labels;
    for (const RowWrite& write : changes.rows) {
        if (state_.tables[write.table].contains(write.key)) labels.try_emplace({write.table, write.key});
    }
    for (auto& [row, label] : labels) label = naming_->row(state_, state_.schema[row.first], row.second);
    for (const RowWrite& write : changes.rows) {
        const auto label = labels.find({write.table, write.key});
        if (label == labels.end() && !write.after.empty()) continue;
        blame(write.cause);
        write_row(state_.schema[write.table], write.key, label != labels.end() ? label->second : "", write.after);
    }
    for (const FieldWrite& write : changes.fields) {
        blame(write.cause);
        out_.set_row(object_row_name(write.path), write.after ? Cells{{write.path, *write.after}} : Cells{});
    }
    if (!changes.objects.empty() || !state_.object_bytes_known) write_object_bytes(&changes);
    return {};
}

void StateWalk::write_object_bytes(const FrameChanges* changes) {
    FieldValues shown;
    for (NamedField& run : list_object_bytes(state_)) {
        const auto before = object_bytes_.find(run.path);
        if (before == object_bytes_.end() || before->second != run.value) {
            if (changes != nullptr) out_.set_cause(last_writer(*changes, state_.schema, run.place).value_or(""));
            out_.set_row(object_row_name(run.path), {{run.path, run.value}});
        }
        if (before != object_bytes_.end()) object_bytes_.erase(before);
        shown.emplace(std::move(run.path), std::move(run.value));
    }
    for (const auto& gone : object_bytes_) out_.set_row(object_row_name(gone.first), {});
    object_bytes_ = std::move(shown);
}

void StateWalk::write_whole_state() {
    const std::vector<std::string> before = out_.rows_of("state");
    std::set<std::string> gone(before.begin(), before.end());
    for (std::size_t index = 0; index < state_.schema.size(); ++index) {
        for (const auto& [key, row] : state_.tables[index]) {
            write_row(state_.schema[index], key, naming_->row(state_, state_.schema[index], key), row);
            gone.erase(table_row_name(state_.schema[index], key));
        }
    }
    for (const auto& [path, value] : state_.fields) {
        out_.set_row(object_row_name(path), {{path, value}});
        gone.erase(object_row_name(path));
    }
    for (const auto& run : object_bytes_) gone.erase(object_row_name(run.first));
    for (const std::string& row : gone) out_.set_row(row, {});
    write_object_bytes(nullptr);
}

void StateWalk::write_row(const TableSchema& table, std::uint64_t key, const std::string& label, ByteSpan row) {
    if (table.role != TableRole::state) return;
    Cells cells;
    if (!row.empty()) {
        cells[""] = label;
        for (const FieldSchema& field : table.fields) cells[field.name] = field_text(state_, *naming_, field, row);
    }
    out_.set_row(table_row_name(table, key), std::move(cells));
}

void StateWalk::write_inputs(const RecordedFrame& frame) {
    const GameInfo& info = replay_.header().game;
    // The painter lists commands, so inputs that are nothing else would stand twice.
    if (!writing_ || (info.inputs_are_commands && painted_)) return;
    for (std::size_t seat = 0; seat < frame.inputs.size(); ++seat) {
        const Input& input = frame.inputs[seat];
        const std::optional<std::string> printed =
            game_ && input.present ? game_->print_input(input.bytes) : std::nullopt;
        const std::string text = input.present ? printed.value_or(spaced_hex(input.bytes)) : "absent";
        const bool changed = std::exchange(last_inputs_[seat], text) != text;
        if (info.input_style == InputStyle::commands && input.present ? !input.bytes.empty() : changed) {
            out_.add_line(LineKind::input, "", fmt::format("player {}: {}", seat, text));
        }
    }
}

void StateWalk::write_events(ByteSpan events) {
    for (ByteReader log(events); writing_ && log.ok() && !log.done();) {
        const EventBytes event = EventBytes::read(log);
        if (event.is_from_track()) continue;
        const std::optional<std::string> printed = game_ ? game_->print_event(event) : std::nullopt;
        out_.add_line(LineKind::event, "",
                      printed.value_or(fmt::format("event {}: {}", event.type, spaced_hex(event.bytes))));
    }
}

}  // namespace lockstow::cli::report
