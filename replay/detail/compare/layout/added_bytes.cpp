#include <lockstow/replay/detail/compare/layout/added_bytes.hpp>

#include <numeric>
#include <set>

namespace lockstow::detail {

namespace {

/// How many bytes each kind of search may compare before it gives up.
constexpr std::int64_t search_budget = std::int64_t{1} << 26U;
/// How far before the first byte that differs one of several blocks may begin.
constexpr std::size_t longest_slide = 32;
constexpr std::size_t max_added_blocks = 64;
/// Members of four bytes are the most usual, and the guesses may run out, so such places are tried first.
constexpr std::size_t word = 4;

template <class Iterator>
std::size_t common_length(Iterator old_begin, Iterator old_end, Iterator new_begin) {
    return static_cast<std::size_t>(std::mismatch(old_begin, old_end, new_begin).first - old_begin);
}

std::size_t growth(const BytesSample& sample) { return sample.new_bytes.size() - sample.old_bytes.size(); }

/// Where a list of records may lie.
struct ListPlace {
    std::size_t before = 0;  ///< how many bytes lie before and after it
    std::size_t after = 0;
    std::size_t record_size = 0;
    std::size_t added = 0;  ///< to each record

    [[nodiscard]] std::vector<Bytes> split(ByteSpan bytes, std::size_t size) const {
        std::vector<Bytes> records;
        for (std::size_t at = before; at + size + after <= bytes.size(); at += size) {
            records.push_back(to_bytes(bytes.subspan(at, size)));
        }
        return records;
    }
};

/// No sample's new bytes are fewer than its old ones. Without samples, every place fits.
class AddedBytesSearch {
public:
    /// `size` and `growth` are those of the first sample.
    AddedBytesSearch(const std::vector<BytesSample>& samples, const std::vector<Bytes>& others, std::size_t most,
                     std::size_t size, std::size_t growth)
        : samples_(samples), others_(others), most_(most), size_(size), growth_(growth) {}

    std::vector<AddedBytes> run() {
        const auto uneven = std::find_if(samples_.begin(), samples_.end(),
                                         [&](const BytesSample& sample) { return growth(sample) != growth_; });
        if (uneven != samples_.end()) {
            words_first([&] { find_in_growing_list(*uneven); });
        } else if (growth_ == 0) {
            words_first([&] { guess_in_empty_list(); });
        } else {
            find_one_block(false);
            find_one_block(true);
            if (std::all_of(samples_.begin(), samples_.end(),
                            [&](const BytesSample& sample) { return sample.old_bytes.size() == size_; })) {
                summarise_columns();
                words_first([&] {
                    find_in_array();
                    if (step_ != word) return;
                    find_several_in_array(false);
                    find_several_in_array(true);
                });
                words_first([&] { find_blocks(); });
            }
        }
        return std::move(found_);
    }

private:
    template <class Search>
    void words_first(const Search& search) {
        for (const std::size_t step : {word, std::size_t{1}}) {
            step_ = step;
            budget_ = search_budget;
            search();
        }
    }

    [[nodiscard]] bool may_go_on() const { return found_.size() < most_ && budget_ > 0; }

    void add(AddedBytes guess) {
        if (std::find(found_.begin(), found_.end(), guess) == found_.end()) found_.push_back(std::move(guess));
    }

    void try_guess(const AddedBytes& guess) {
        const bool fits = std::all_of(samples_.rbegin(), samples_.rend(), [&](const BytesSample& sample) {
            budget_ -= static_cast<std::int64_t>(sample.new_bytes.size());
            return guess.remove_from(sample.new_bytes) == sample.old_bytes;
        });
        if (fits) add(guess);
    }

    void find_one_block(bool from_end) {
        std::size_t low = 0;
        std::size_t high = size_;
        for (const auto& [old_bytes, new_bytes] : samples_) {
            std::size_t before = common_length(old_bytes.begin(), old_bytes.end(), new_bytes.begin());
            std::size_t after = common_length(old_bytes.rbegin(), old_bytes.rend(), new_bytes.rbegin());
            if (from_end) std::swap(before, after);
            low = std::max(low, old_bytes.size() - after);
            high = std::min(high, before);
        }
        // In a long run of zeros, the ends are the likeliest places.
        for (std::size_t count = 0; low + count <= high && count < most_ / 4; ++count) {
            const std::size_t at = count % 2 == 0 ? high - count / 2 : low + count / 2;
            if (at % step_ == 0) add({{{at, growth_}}, from_end});
        }
    }

    /// The sizes of two samples give the size of a record.
    void find_in_growing_list(const BytesSample& other) {
        const bool grew = growth(other) > growth_;
        const BytesSample& shorter = grew ? samples_.front() : other;
        const BytesSample& longer = grew ? other : samples_.front();
        if (longer.old_bytes.size() <= shorter.old_bytes.size()) return;
        const std::size_t common = std::gcd(growth(shorter), growth(longer));
        for (std::size_t added = step_; added <= common; added += step_) {
            if (common % added != 0) continue;
            const std::size_t record =
                (longer.old_bytes.size() - shorter.old_bytes.size()) / ((growth(longer) - growth(shorter)) / added);
            const std::size_t in_records = growth(longer) / added * record;
            if (record == 0 || in_records > longer.old_bytes.size()) continue;
            const std::size_t outside = longer.old_bytes.size() - in_records;
            for (std::size_t start = 0; start <= outside && may_go_on(); start += step_) {
                find_in_records({start, outside - start, record, added});
            }
        }
    }

    /// Takes each record for a sample of its own.
    void find_in_records(const ListPlace& list, std::size_t fewest_blocks = 1) {
        std::vector<BytesSample> records;
        for (const auto& [old_bytes, new_bytes] : samples_) {
            budget_ -= static_cast<std::int64_t>(new_bytes.size());
            const std::vector<Bytes> old_records = list.split(old_bytes, list.record_size);
            const std::vector<Bytes> new_records = list.split(new_bytes, list.record_size + list.added);
            if (old_records.size() != new_records.size() ||
                (!old_records.empty() &&
                 (!same_bytes(ByteSpan(old_bytes).first(list.before), ByteSpan(new_bytes).first(list.before)) ||
                  !same_bytes(ByteSpan(old_bytes).last(list.after), ByteSpan(new_bytes).last(list.after))))) {
                return;
            }
            for (std::size_t at = 0; at < old_records.size(); ++at)
                records.push_back({old_records[at], new_records[at]});
        }
        // Only a list that is empty in every sample may be guessed at without one record to go by.
        if (records.empty() && growth_ != 0) return;
        std::vector<Bytes> other_records;
        for (const Bytes& bytes : others_) {
            for (Bytes& record : list.split(bytes, list.record_size + list.added))
                other_records.push_back(std::move(record));
        }
        AddedBytesSearch search(records, other_records, most_ - found_.size(), list.record_size, list.added);
        search.step_ = step_;
        if (fewest_blocks == 1) search.find_one_block(false);
        search.summarise_columns();
        search.find_blocks();
        for (AddedBytes& guess : search.found_) {
            for (AddedBytes::Block& block : guess.blocks) block.at += list.before;
            add({std::move(guess.blocks), false, list.record_size, list.before + list.after});
        }
    }

    /// If a list is empty in every sample, only the other frames tell of its records, and only their new size.
    void guess_in_empty_list() {
        std::size_t stride = 0;
        for (const Bytes& bytes : others_) {
            if (bytes.size() < size_) return;
            stride = std::gcd(stride, bytes.size() - size_);
        }
        for (std::size_t added = step_; added < stride; added += step_) {
            for (std::size_t at = 0; at <= size_ + stride - added && may_go_on(); at += step_) {
                try_guess({{{at, added}}, false, stride - added, size_});
            }
        }
        for (std::size_t added = 2 * step_; added < stride; added += step_) {
            for (std::size_t after = 0; after <= size_ && may_go_on(); after += step_) {
                find_in_records({size_ - after, after, stride - added, added}, 2);
            }
        }
    }

    void summarise_columns() {
        old_columns_.resize(size_);
        new_columns_.resize(size_ + growth_);
        const auto note = [](std::vector<Hash>& columns, const Bytes& bytes) {
            for (std::size_t at = 0; at < bytes.size(); ++at) columns[at] = columns[at] * 0x100000001b3 + bytes[at];
        };
        for (const BytesSample& sample : samples_) {
            note(old_columns_, sample.old_bytes);
            note(new_columns_, sample.new_bytes);
        }
        const Bytes& first = samples_.empty() ? others_.front() : samples_.front().new_bytes;
        next_varying_.assign(first.size() + 1, first.size());
        const auto mark = [&](const Bytes& bytes) {
            for (std::size_t at = 0; bytes.size() == first.size() && at < first.size(); ++at) {
                if (bytes[at] != first[at]) next_varying_[at] = at;
            }
        };
        for (const BytesSample& sample : samples_) mark(sample.new_bytes);
        for (const Bytes& bytes : others_) mark(bytes);
        for (std::size_t at = first.size(); at-- > 0;)
            next_varying_[at] = std::min(next_varying_[at], next_varying_[at + 1]);
    }

    /// The first old byte from `at` on, and before `end`, that is not found `shift` bytes later in the new ones.
    std::size_t end_of_run(std::size_t at, std::size_t end, std::size_t shift) {
        for (--budget_; at < end && old_columns_[at] == new_columns_[at + shift]; --budget_) ++at;
        return at;
    }

    void find_in_array() {
        const std::size_t latest = end_of_run(0, size_, 0);
        for (std::size_t records = std::min(growth_, size_); records >= 2; --records) {
            if (growth_ % (records * step_) != 0) continue;
            budget_ = search_budget / 4;
            for (std::size_t record = step_; record * records <= size_ && may_go_on(); record += step_) {
                const std::size_t span = (records - 1) * record;
                for (std::size_t at = std::min(latest, size_ - span) + 1; at-- > 0 && may_go_on();) {
                    if (at % step_ == 0 && array_fits(at, record, records)) {
                        add({{{at, growth_ / records}}, false, record, size_ - record * records});
                    }
                }
            }
        }
    }

    /// Without this, each element's blocks would be guessed apart from the others', in too many combinations.
    /// An array begins at most one element before the first byte that differs, unless its first elements are `blank`.
    void find_several_in_array(bool blank) {
        budget_ = search_budget;
        const std::size_t latest = end_of_run(0, size_, 0);
        for (std::size_t records = growth_ / (2 * word); records >= 2; --records) {
            if (growth_ % (records * word) != 0) continue;
            for (std::size_t record = word; record * records <= size_; record += word) {
                const std::size_t outside = size_ - record * records;
                const std::size_t earliest = !blank && latest > record ? (latest - record) / word * word : 0;
                for (std::size_t before = earliest; before <= std::min(latest, outside) && may_go_on();
                     before += word) {
                    const std::size_t after = outside - before;
                    if (end_of_run(size_ - after, size_, growth_) != size_) continue;
                    find_in_records({before, after, record, growth_ / records}, 2);
                }
            }
        }
    }

    bool array_fits(std::size_t at, std::size_t record, std::size_t records) {
        bool varies = false;
        for (std::size_t count = 1; count <= records; ++count, at += record) {
            const std::size_t end = count == records ? size_ : at + record;
            const std::size_t shift = count * (growth_ / records);
            if (end_of_run(at, end, shift) != end) return false;
            varies = varies || (count != records && next_varying_[at + shift] < end + shift);
        }
        return varies;
    }

    void find_blocks() {
        dead_ends_.clear();
        if (growth_ % step_ == 0) find_blocks(0, 0);
    }

    /// Goes on from the old byte `from`, with `shift` bytes added so far. False if no way fits.
    bool find_blocks(std::size_t from, std::size_t shift) {
        const std::size_t end = end_of_run(from, size_, shift);
        if (shift == growth_) {
            const bool fits = end == size_ && blocks_.size() > 1;
            if (fits) add({blocks_});
            return fits;
        }
        const std::size_t earliest =
            std::max(blocks_.empty() ? 0 : next_varying_[from + shift] - shift + 1, end - std::min(end, longest_slide));
        if (earliest > end || blocks_.size() == max_added_blocks || dead_ends_.contains({from, shift})) return false;
        bool any = false;
        for (std::size_t at = end + 1; at-- > earliest;) {
            if (at % step_ != 0) continue;
            for (std::size_t size = step_; shift + size <= growth_ && may_go_on(); size += step_) {
                blocks_.push_back({at, size});
                any = find_blocks(at, shift + size) || any;
                blocks_.pop_back();
            }
        }
        if (!any) dead_ends_.insert({from, shift});
        return any;
    }

    const std::vector<BytesSample>& samples_;
    const std::vector<Bytes>& others_;
    std::size_t most_;
    std::size_t size_;
    std::size_t growth_;
    std::size_t step_ = 1;  ///< blocks begin and end at multiples of this
    std::int64_t budget_ = search_budget;
    std::vector<AddedBytes> found_;
    std::vector<Hash> old_columns_;  ///< for each byte, a summary of its values in all samples
    std::vector<Hash> new_columns_;
    std::vector<std::size_t> next_varying_;  ///< for each new byte, the first from there on that varies
    std::vector<AddedBytes::Block> blocks_;
    std::set<std::pair<std::size_t, std::size_t>> dead_ends_;
};

}  // namespace

std::optional<Bytes> AddedBytes::remove_from(ByteSpan bytes) const {
    std::vector<Block> all = blocks;
    if (from_end) {
        if (all[0].at + all[0].size > bytes.size()) return {};
        all[0].at = bytes.size() - all[0].size - all[0].at;
    } else if (record_size != 0) {
        const std::size_t stride =
            std::accumulate(blocks.begin(), blocks.end(), record_size,
                            [](std::size_t sum, const Block& block) { return sum + block.size; });
        if (bytes.size() < outside_records || (bytes.size() - outside_records) % stride != 0) return {};
        all.resize((bytes.size() - outside_records) / stride * blocks.size());
        for (std::size_t index = blocks.size(); index < all.size(); ++index) {
            all[index] = all[index - blocks.size()];
            all[index].at += record_size;
        }
    }
    Bytes kept;
    for (const Block& block : all) {
        const std::size_t before = block.at - kept.size();
        if (before + block.size > bytes.size()) return {};
        kept.insert(kept.end(), bytes.data(), bytes.data() + before);
        bytes = bytes.subspan(before + block.size);
    }
    kept.insert(kept.end(), bytes.begin(), bytes.end());
    return kept;
}

std::vector<AddedBytes> find_added_bytes(const std::vector<BytesSample>& samples, const std::vector<Bytes>& others,
                                         std::size_t most) {
    for (const auto& [old_bytes, new_bytes] : samples) {
        if (new_bytes.size() < old_bytes.size()) return {};
    }
    return AddedBytesSearch(samples, others, most, samples.front().old_bytes.size(), growth(samples.front())).run();
}

}  // namespace lockstow::detail
