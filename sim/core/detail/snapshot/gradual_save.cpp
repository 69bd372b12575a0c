#include <lockstow/sim/core/detail/snapshot/gradual_save.hpp>
#include <lockstow/sim/core/detail/snapshot/stored_objects.hpp>

#include <algorithm>
#include <tuple>

namespace lockstow::detail {

GradualSave::GradualSave(Store& store, SaveFor purpose) : store_(store), purpose_(purpose) { old_rows_.reserve(1024); }

void GradualSave::cancel() {
    if (std::exchange(holding_, false)) store_.history_.hold_from(std::nullopt);
    running_ = false;
}

bool GradualSave::in_history() const {
    return frames_run_.next() >= store_.oldest_frame() && frames_run_.next() <= store_.frame();
}

std::size_t GradualSave::likely_size() const {
    std::size_t size = store_.size_without_objects();
    for (const ObjectCopy& copy : store_.history_[store_.frame() - 1].objects) size += copy.bytes().size();
    return size;
}

bool GradualSave::start(FrameCount frames_run) {
    frames_run_ = frames_run;
    running_ = in_history();
    if (!running_) return false;

    // Every row that has gone since then is in the journal.
    most_size_ = store_.size_without_objects();
    for (std::uint32_t age = 0; age <= store_.frame() - frames_run.next(); ++age) {
        const FrameRecord& frame = store_.history_[store_.frame() - age];
        for (std::size_t index = 0; index < frame.entries.size(); ++index) {
            const JournalEntry& entry = frame.entries[index];
            const TableBase& table = *store_.tables_[entry.table];
            if (table.schema().shape == TableShape::bulk) {
                const std::size_t had = bytes_before(frame, entry, table.schema()).size();
                most_size_ += had - std::min(had, table.current(0).size());
            } else if (entry.write == Write::erase) {
                most_size_ += table.row_size() + static_cast<std::size_t>(most_row_overhead);
            }
        }
    }
    table_ = 0;
    table_offset_ = sizeof(SnapshotHeader) + store_.schema_bytes_.size();
    position_ = {};
    return true;
}

bool GradualSave::begin(FrameCount frames_run, Bytes& buffer) {
    if (!start(frames_run)) return false;
    if (buffer.size() < most_size_) buffer.resize(most_size_ + most_size_ / 2);
    return true;
}

void GradualSave::find_old_rows(const TableBase& table) {
    old_rows_.clear();
    const bool bulk = table.schema().shape == TableShape::bulk;
    for (std::uint32_t step = 0; step <= store_.frame() - frames_run_.next(); ++step) {
        const FrameRecord& frame = store_.history_[frames_run_.next() + step];
        for (std::size_t index = 0; index < frame.entries.size(); ++index) {
            const JournalEntry& entry = frame.entries[index];
            if (entry.table != table.number_) continue;
            old_rows_.push_back({bulk ? 0 : entry.key, old_rows_.size(), bytes_before(frame, entry, table.schema())});
        }
    }
    std::sort(old_rows_.begin(), old_rows_.end(),
              [](const OldRow& a, const OldRow& b) { return std::tie(a.key, a.order) < std::tie(b.key, b.order); });
    const auto same_key = [](const OldRow& a, const OldRow& b) { return a.key == b.key; };
    old_rows_.erase(std::unique(old_rows_.begin(), old_rows_.end(), same_key), old_rows_.end());
}

std::optional<SnapshotHeader> GradualSave::save_part(Bytes& buffer, std::size_t part_size) {
    running_ = running_ && in_history();
    if (!running_) return std::nullopt;
    const std::size_t stop = saved_size() + std::min(part_size, most_size_);
    for (; table_ < store_.tables_.size(); ++table_) {
        const TableBase& table = *store_.tables_[table_];
        if (!table.schema_index_) continue;
        if (table_offset_ >= stop) return std::nullopt;
        find_old_rows(table);
        if (!table.save(buffer.data() + table_offset_, position_, old_rows_, stop - table_offset_)) return std::nullopt;
        table_offset_ += std::exchange(position_, {}).size;
    }
    objects_.clear();
    if (!store_.objects_.empty()) {
        StoredObjects stored = store_.objects_.stored(store_.history_[frames_run_.last()].objects, purpose_);
        stored.hash_is_exact = hash_is_exact_;
        stored.write(objects_);
    }
    const std::size_t size = table_offset_ + objects_.size();
    if (buffer.size() < size) buffer.resize(size);
    std::copy(objects_.span().begin(), objects_.span().end(), buffer.data() + table_offset_);
    const Bytes& schema = store_.schema_bytes_;
    std::copy(schema.begin(), schema.end(), buffer.data() + sizeof(SnapshotHeader));
    return SnapshotHeader{.size = size,
                          .hash = store_.hash_after(frames_run_),
                          .tables_size = table_offset_ - sizeof(SnapshotHeader) - schema.size(),
                          .schema_size = static_cast<std::uint32_t>(schema.size()),
                          .frames_run = frames_run_};
}

std::size_t GradualSave::advance(Bytes& buffer, std::size_t part_size) {
    // A store may run several frames between two calls, so only half of those that are left are counted on.
    const std::uint32_t limit = store_.history_.limit();
    const std::size_t parts = 1 + (limit - std::min(limit, store_.frame() - frames_run_.next())) / 2;
    const auto header = save_part(buffer, std::max(part_size, (most_size_ - saved_size()) / parts + 1));
    if (!running_) return 0;
    if (!header) {
        store_.history_.hold_from(frames_run_.next());
        holding_ = true;
        return 0;
    }
    const auto size = static_cast<std::size_t>(header->size);
    close_snapshot(*header, std::span(buffer).first(size));
    cancel();
    return size;
}

}  // namespace lockstow::detail
