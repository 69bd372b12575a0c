#include <lockstow/sim/core/detail/rows/table_base.hpp>

#include <algorithm>

namespace lockstow {

ByteSpan detail::bytes_before(const FrameRecord& frame, const JournalEntry& entry, const TableSchema& table) {
    if (entry.write == Write::insert) return {};
    const bool bulk = table.shape == TableShape::bulk;
    return frame.data.span().subspan(entry.old_row, bulk ? static_cast<std::size_t>(entry.key) : table.row_size);
}

namespace {

using detail::FrameRecord;
using detail::JournalEntry;

/// Adds the rows that differ between two runs of rows, last first.
void add_row_writes(const RowWrite& write, std::size_t row_size, ByteSpan before, ByteSpan after,
                    std::vector<RowWrite>& out) {
    const std::uint64_t first_key = write.key;
    const auto row = [&](ByteSpan rows, std::size_t index) {
        return index * row_size < rows.size() ? rows.subspan(index * row_size, row_size) : ByteSpan();
    };
    for (std::size_t index = std::max(before.size(), after.size()) / row_size; index-- > 0;) {
        const ByteSpan was = row(before, index);
        const ByteSpan is = row(after, index);
        if (same_bytes(was, is)) continue;
        out.push_back({write.table, first_key + index, to_bytes(was), to_bytes(is), write.cause});
    }
}

std::vector<std::string> cause_texts(const FrameRecord& frame, const CommandTrack* track, FrameChanges& changes,
                                     std::vector<detail::CommandCause>* unprinted) {
    std::vector<std::string> texts;
    std::map<std::uint32_t, std::uint32_t> renumbered;
    const auto resolve = [&](std::uint32_t& cause) {
        const auto [known, is_new] = renumbered.emplace(cause, static_cast<std::uint32_t>(texts.size()));
        if (is_new && cause == 0) {
            texts.emplace_back("step");
        } else if (is_new && unprinted != nullptr && frame.causes[cause - 1].label_size == detail::Cause::command) {
            unprinted->push_back({texts.size(), frame.causes[cause - 1].offset});
            texts.emplace_back();
        } else if (is_new) {
            const detail::Cause& source = frame.causes[cause - 1];
            texts.push_back(source.label_size == detail::Cause::command
                                ? track->command_text(frame.logs.commands.span().subspan(source.offset))
                                : std::string(as_text(frame.data.span().subspan(source.offset, source.label_size))));
        }
        cause = known->second;
    };
    for (RowWrite& write : changes.rows) resolve(write.cause);
    for (FieldWrite& write : changes.fields) resolve(write.cause);
    for (ByteWrite& write : changes.objects) resolve(write.cause);
    return texts;
}

}  // namespace

std::vector<RowWrite> Store::row_writes_backwards(Frame first, Frame last) const {
    std::vector<RowWrite> writes;
    // What a row held after an entry is what the next entry for it found, or else what it holds now.
    std::map<std::pair<std::uint16_t, std::uint64_t>, ByteSpan> later;
    for (std::uint32_t age = 0; age <= frame_ - first; ++age) {
        const FrameRecord& frame = history_[frame_ - age];
        for (std::size_t index = frame.entries.size(); index-- > 0;) {
            const JournalEntry& entry = frame.entries[index];
            const detail::TableBase& table = *tables_[entry.table];
            if (!table.schema_index_) continue;
            const std::uint64_t key = table.schema_.shape == TableShape::bulk ? 0 : entry.key;
            const ByteSpan before = bytes_before(frame, entry, table.schema_);
            const ByteSpan after =
                std::exchange(later.try_emplace({entry.table, key}, table.current(key)).first->second, before);
            if (frame_ - age > last) continue;
            add_row_writes({*table.schema_index_, key, {}, {}, entry.cause}, table.row_size(), before, after, writes);
        }
    }
    return writes;
}

FrameChanges Store::changes_of(Frame frame, FieldText text, std::vector<detail::CommandCause>* unprinted) {
    const FrameRecord& source = ended(frame);
    FrameChanges changes{.frame = frame, .rows = row_writes_backwards(frame, frame)};
    std::reverse(changes.rows.begin(), changes.rows.end());
    if (source.fields_traced) {
        if (text == FieldText::yes) changes.fields = source.field_writes;
        changes.objects = source.byte_writes;
    } else if (!objects_.empty()) {
        LOCKSTOW_ASSERT(frame >= oldest_frame() && "reading the changes of objects needs history or trace_objects");
        const auto before = objects_.views(history_[frame - 1].objects, text == FieldText::yes);
        const auto after = objects_.views(source.objects, text == FieldText::yes);
        objects_.append_writes(before, after, 0, changes.fields, changes.objects);
    }
    changes.causes = cause_texts(source, track_, changes, unprinted);
    return changes;
}

StateImage Store::image() const { return *StateImage::from_snapshot(save()); }

StateImage Store::image(FrameCount frames_run) {
    if (frames_run.next() == frame_) return image();
    return *StateImage::from_snapshot(save(frames_run));
}

void Store::trace_objects(bool on) {
    if (tracing_ == (on && !objects_.empty())) return;
    tracing_ = !tracing_;
    open_.record->field_writes.clear();
    open_.record->byte_writes.clear();
    open_.record->fields_traced = tracing_ && !begun_;
    traced_.clear();
    if (!tracing_) return;
    objects_.capture(open_.record->objects);
    traced_ = objects_.views(open_.record->objects, true);
}

void Store::trace_fields() {
    FrameRecord& record = *open_.record;
    objects_.capture(record.objects);
    std::vector<detail::ObjectView> now = objects_.views(record.objects, true);
    if (record.fields_traced)
        objects_.append_writes(traced_, now, open_.cause, record.field_writes, record.byte_writes);
    traced_ = std::move(now);
}

}  // namespace lockstow
