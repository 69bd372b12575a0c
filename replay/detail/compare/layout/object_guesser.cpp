#include <lockstow/replay/detail/compare/layout/object_guesser.hpp>

#include <fmt/format.h>

namespace lockstow::detail {

namespace {

using GuessSource = ObjectGuess::Source;

class ObjectGuesser {
public:
    ObjectGuesser(const LayoutEvidence& evidence, const std::string& old_name, const std::string& new_name,
                  LayoutNotes& notes)
        : name_(old_name), history_(evidence.objects.at(new_name)), notes_(notes) {
        for (const StateSample& sample : evidence.samples) {
            if (!sample.old_state.objects.contains(old_name) || !sample.new_state.objects.contains(new_name)) continue;
            old_.emplace_back(sample.old_state, old_name);
            new_.emplace_back(sample.new_state, new_name);
        }
    }

    ObjectGuesses run(bool old_side_has_changes) {
        if (old_[0].bytes() == nullptr || new_[0].bytes() == nullptr) return {{}, lose("is stored without its bytes")};
        notes_.changed = notes_.changed || old_[0].bytes()->size() != new_[0].bytes()->size();
        const bool by_name = old_side_has_changes && old_[0].is_all_named() && new_[0].is_all_named();
        if (!by_name && (old_[0].fields().empty() || new_[0].members().empty())) {
            return {{}, guess_unnamed_bytes({}), certain_};
        }

        const std::size_t lost_before = notes_.lost.size();
        const std::vector<ValueColumn> new_columns = columns_of(new_);
        std::vector<NewNames> matches = match_columns(columns_of(old_), new_columns, name_, notes_);
        if (notes_.lost.size() != lost_before) return {};
        certain_ = std::all_of(matches[0].begin(), matches[0].end(),
                               [](const auto& names) { return names.first == names.second; });
        if (by_name) return {std::move(matches), {}, certain_};
        return {{}, guess_from_names(matches, new_columns), certain_};
    }

private:
    std::vector<ObjectGuess> guess_from_names(const std::vector<NewNames>& matches,
                                              const std::vector<ValueColumn>& new_columns) {
        std::set<std::string_view> seen;
        for (const ValueColumn& column : new_columns) seen.insert(column.name);
        std::erase_if(unseen_, [&](const std::string& member) { return seen.contains(member); });
        certain_ = certain_ && unseen_.empty();
        std::vector<ObjectGuess> guesses;
        for (const NewNames& names : matches) {
            for (const ObjectGuess& named : guess_orders(names, new_columns)) {
                // The text of a `visit` need not have covered all of the bytes.
                if (!old_[0].has_layout() && parts_at(0, named).named.size() < old_[0].bytes()->size()) {
                    return guess_unnamed_bytes({});
                }
                if (parts_at(0, named).named != parts_of_old(0).named && old_[0].agrees_by_name(new_[0])) continue;
                const std::vector<ObjectGuess> whole = guess_unnamed_bytes(named);
                if (whole.empty()) return {};
                for (const ObjectGuess& guess : whole) guess_unseen_members(guess, guesses);
            }
        }
        return guesses.empty() ? lose("stores its fields in another size or order, which cannot be undone") : guesses;
    }

    std::vector<ObjectGuess> lose(std::string_view why) {
        notes_.changed = true;
        notes_.lost.push_back(fmt::format("`{}` {}.", name_, why));
        return {};
    }

    static std::vector<ValueColumn> columns_of(const std::vector<ObjectInState>& views) {
        std::vector<ValueColumn> columns;
        std::map<std::string, std::size_t> positions;
        for (std::size_t sample = 0; sample < views.size(); ++sample) {
            for (const auto& [path, text] : views[sample].fields()) {
                const ObjectMember member = views[sample].member_at(path);
                const auto [position, is_new] = positions.emplace(member.name, columns.size());
                if (is_new) columns.emplace_back().name = member.name;
                Hash place = sample;
                for (const ObjectMember::Element& list : member.lists) place = hash_part(0, list.index, place);
                columns[position->second].add(place, hash_text(text));
            }
        }
        return columns;
    }

    [[nodiscard]] ObjectGuess::Parts parts_at(std::size_t sample, const ObjectGuess& guess) const {
        return guess.take_apart(*new_[sample].bytes(), new_[sample].members());
    }

    /// Without a layout, all of the old bytes count as named.
    [[nodiscard]] ObjectGuess::Parts parts_of_old(std::size_t sample) const {
        if (!old_[sample].has_layout()) return {*old_[sample].bytes(), {}};
        return ObjectGuess{GuessSource::unnamed}.take_apart(*old_[sample].bytes(), old_[sample].members());
    }

    /// The members in their old order, and in the new one if the samples leave open which is right.
    [[nodiscard]] std::vector<ObjectGuess> guess_orders(const NewNames& names,
                                                        const std::vector<ValueColumn>& new_columns) {
        ObjectGuess as_it_is{GuessSource::unnamed};
        for (const ValueColumn& column : new_columns) as_it_is.dropped.insert(column.name);
        for (const auto& name : names) as_it_is.dropped.erase(name.second);
        std::size_t end = 0;
        for (const ObjectMember& member : old_[0].members()) {
            if (member.offset > end) as_it_is.gaps.push_back({end, member.offset - end});
            end = member.offset + member.size;
        }
        const std::size_t size = old_[0].bytes()->size();
        if (end != 0 && size > end) as_it_is.gaps.push_back({end, size - end});

        ObjectGuess sorted = as_it_is;
        for (const ObjectInState& view : old_) {
            for (const ObjectMember& member : view.members()) {
                const auto name = names.find(member.name);
                if (name != names.end()) sorted.ranks.emplace(name->second, sorted.ranks.size());
            }
        }
        std::vector<ObjectGuess> guesses;
        for (std::size_t sample = 0; sample < new_.size() && guesses.empty(); ++sample) {
            if (new_[sample].bytes() == nullptr || !is_reordered(new_[sample].members(), sorted)) continue;
            guesses.push_back(sorted);
            notes_.changed = notes_.changed || sample == 0;
            // Optional members can be first seen in another order than the one that they are stored in.
            if (sample == 0) return guesses;
        }
        guesses.push_back(as_it_is);
        return guesses;
    }

    static bool is_reordered(std::vector<ObjectMember> members, ObjectGuess guess) {
        // Each member stands for itself in bytes of its own, since the real ones may happen to be equal.
        Bytes numbers;
        for (ObjectMember& member : members) {
            member.offset = numbers.size();
            member.size = sizeof member.offset;
            numbers.insert(numbers.end(), bytes_of(member.offset).begin(), bytes_of(member.offset).end());
        }
        const Bytes sorted = guess.take_apart(numbers, members).named;
        guess.ranks.clear();
        return sorted != guess.take_apart(numbers, members).named;
    }

    /// Completes a guess with each way in which the old bytes without names may be found in the new ones.
    std::vector<ObjectGuess> guess_unnamed_bytes(ObjectGuess guess) {
        if (guess.source != GuessSource::whole && guess.gaps.empty()) return {guess};
        std::vector<ObjectGuess> guesses;
        std::vector<BytesSample> samples = unnamed_samples(guess);
        const bool same_size = samples[0].old_bytes.size() == samples[0].new_bytes.size();
        if (same_size) guesses.push_back(guess);
        if (guess.source != GuessSource::whole) {
            if (same_size) return guesses;
            if (gaps_are_padding(guess, samples)) guesses.emplace_back(guess).source = GuessSource::padding;
            guess.source = GuessSource::unmatched;
            samples = unnamed_samples(guess);
            if (samples[0].old_bytes.size() == samples[0].new_bytes.size()) guesses.push_back(guess);
        }
        // Each guess costs a copy of the object on each frame.
        const std::size_t most =
            std::clamp<std::size_t>((std::size_t{1} << 22U) / (samples[0].new_bytes.size() + 1), 32, max_guesses);
        const std::vector<Bytes> none;
        const std::vector<Bytes>& others = guess.source == GuessSource::whole ? history_.states : none;
        for (AddedBytes& added : find_added_bytes(samples, others, most))
            guesses.emplace_back(guess).added = std::move(added);
        certain_ = certain_ && same_size && guesses.size() == 1;
        if (!guesses.empty()) return guesses;
        return lose("has bytes without names, and the old ones are not all found among the new ones");
    }

    [[nodiscard]] std::vector<BytesSample> unnamed_samples(const ObjectGuess& guess) const {
        std::vector<BytesSample> samples;
        for (std::size_t sample = 0; sample < old_.size(); ++sample) {
            if (old_[sample].bytes() == nullptr || new_[sample].bytes() == nullptr) continue;
            samples.push_back({guess.source == GuessSource::whole ? *old_[sample].bytes() : parts_of_old(sample).rest,
                               parts_at(sample, guess).rest});
        }
        return samples;
    }

    /// Whether each gap is zero, and no more than it takes to align a member.
    [[nodiscard]] bool gaps_are_padding(const ObjectGuess& guess, const std::vector<BytesSample>& samples) const {
        std::size_t widest = 0;
        for (const ObjectMember& member : old_[0].members()) widest = std::max(widest, member.size);
        return std::all_of(guess.gaps.begin(), guess.gaps.end(),
                           [&](const ObjectGuess::Gap& gap) {
                               const std::size_t alignment = std::bit_ceil(gap.size + 1);
                               return alignment <= widest && (gap.offset + gap.size) % alignment == 0;
                           }) &&
               std::all_of(samples.begin(), samples.end(),
                           [](const BytesSample& one) { return one.old_bytes == Bytes(one.old_bytes.size()); });
    }

    /// A list may be empty in every sample. Then any two of its members, or any run of them, may be the added ones.
    void guess_unseen_members(const ObjectGuess& guess, std::vector<ObjectGuess>& guesses) const {
        guesses.push_back(guess);
        for (std::size_t distance = 0; distance < unseen_.size(); ++distance) {
            for (std::size_t at = 0; at + distance < unseen_.size() && guesses.size() < max_guesses; ++at) {
                const std::string* const first = &unseen_[at];
                guesses.emplace_back(guess).dropped.insert(first, first + distance + 1);
                if (distance > 1) guesses.emplace_back(guess).dropped.insert({first[0], first[distance]});
            }
        }
    }

    const std::string& name_;
    const ObjectHistory& history_;
    LayoutNotes& notes_;
    std::vector<ObjectInState> old_;
    std::vector<ObjectInState> new_;
    std::vector<std::string> unseen_ = history_.members;  ///< new members that are in no sample
    bool certain_ = true;
};

}  // namespace

ObjectGuesses guess_object(const LayoutEvidence& evidence, const std::string& old_name, const std::string& new_name,
                           LayoutNotes& notes) {
    return ObjectGuesser(evidence, old_name, new_name, notes).run(evidence.old_side_has_changes);
}

}  // namespace lockstow::detail
