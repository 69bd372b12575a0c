#include <lockstow/replay/detail/compare/layout/object_guesser.hpp>
#include <lockstow/sim/core/detail/objects/object_fields.hpp>

namespace lockstow::detail {

namespace {

class ObjectProjection final : public Projection {
public:
    ObjectProjection(std::string old_name, std::string new_name, std::vector<ObjectGuess> guesses, bool certain)
        : Projection(guesses.size(), certain),
          old_name_(std::move(old_name)),
          new_name_(std::move(new_name)),
          guesses_(std::move(guesses)) {}

    std::vector<Reading> read(const StateFollower& old_side, const StateFollower& new_side) override {
        if (!new_side.state()->objects.contains(new_name_)) return {};
        const ObjectInState now(*new_side.state(), new_name_);
        if (now.bytes() == nullptr) return {};
        const Bytes* recorded = nullptr;
        std::optional<Hash> recorded_parts;
        if (old_side.state() != nullptr && old_side.state()->objects.contains(old_name_)) {
            const ObjectInState then(*old_side.state(), old_name_);
            recorded = then.bytes();
            recorded_parts = then.hash_of_parts(id_);
        }
        const std::vector<ObjectMember> members = now.members();
        const std::optional<Hash> own_parts = now.hash_of_parts(id_);
        std::vector<Reading> readings;
        for (const std::size_t guess : live()) {
            const std::optional<Bytes> bytes = guesses_[guess].old_bytes(*now.bytes(), members);
            if (!bytes || (recorded != nullptr && *bytes != *recorded)) continue;
            readings.push_back({guess, hash_of_object(id_, *bytes)});
            // An object's own hashes change with its layout and cannot be worked out, so then only its bytes are proof.
            if (own_parts && *bytes == *now.bytes()) {
                readings.push_back({guess, *own_parts});
            } else if (recorded_parts && recorded != nullptr) {
                readings.push_back({guess, *recorded_parts});
            }
        }
        return readings;
    }

private:
    std::string old_name_;
    std::string new_name_;
    std::vector<ObjectGuess> guesses_;
    Hash id_ = hash_text(old_name_);
};

/// Where a change track gives all of an old object by name on every frame, its bytes need not be made again.
class NamedObjectProjection final : public Projection {
public:
    NamedObjectProjection(std::string old_name, std::string new_name, std::vector<NewNames> guesses, bool certain)
        : Projection(guesses.size(), certain),
          old_name_(std::move(old_name)),
          new_name_(std::move(new_name)),
          guesses_(std::move(guesses)) {}

    std::vector<Reading> read(const StateFollower& old_side, const StateFollower& new_side) override {
        if (!old_side.state()->objects.contains(old_name_)) return {};
        const ObjectInState then(*old_side.state(), old_name_);
        if (then.bytes() == nullptr) return {};
        const Values old_values = values_of(then);
        const Values new_values = values_of(ObjectInState(*new_side.state(), new_name_));
        std::vector<Reading> readings;
        for (const std::size_t guess : live()) {
            const bool all_there = std::all_of(old_values.begin(), old_values.end(), [&](const auto& old_value) {
                const auto& [member, indexes] = old_value.first;
                const auto name = guesses_[guess].find(member);
                const auto found = new_values.find({name != guesses_[guess].end() ? name->second : member, indexes});
                return found != new_values.end() && found->second == old_value.second;
            });
            if (all_there) readings.push_back({guess, hash_of_object(hash_text(old_name_), *then.bytes())});
        }
        return readings;
    }

private:
    /// By member, and by the elements that it is in.
    using Values = std::map<std::pair<std::string, std::vector<std::uint64_t>>, std::string>;

    static Values values_of(const ObjectInState& object) {
        Values values;
        for (const auto& [path, text] : object.fields()) {
            ObjectMember member = object.member_at(path);
            std::vector<std::uint64_t> indexes;
            indexes.reserve(member.lists.size());
            for (const ObjectMember::Element& list : member.lists) indexes.push_back(list.index);
            values[{std::move(member.name), std::move(indexes)}] = text;
        }
        return values;
    }

    std::string old_name_;
    std::string new_name_;
    std::vector<NewNames> guesses_;
};

std::vector<ValueColumn> object_columns(const LayoutEvidence& evidence, StateImage StateSample::*side) {
    std::vector<ValueColumn> columns;
    for (const auto& object : (evidence.samples.front().*side).objects) {
        ValueColumn& column = columns.emplace_back();
        column.name = object.first;
        for (const StateSample& sample : evidence.samples) {
            const auto bytes = (sample.*side).objects.find(column.name);
            if (!sample.old_state.object_bytes_known || bytes == (sample.*side).objects.end()) continue;
            column.add(sample.old_state.frames_run.value, hash_bytes(bytes->second));
        }
    }
    return columns;
}

}  // namespace

void project_objects(const LayoutEvidence& evidence, Projections& projections, LayoutNotes& notes) {
    const std::vector<NewNames> matches = match_columns(object_columns(evidence, &StateSample::old_state),
                                                        object_columns(evidence, &StateSample::new_state), "", notes);
    for (const auto& [old_name, new_name] : matches.front()) {
        ObjectGuesses found = guess_object(evidence, old_name, new_name, notes);
        const bool certain = found.certain && old_name == new_name;
        if (!found.by_name.empty()) {
            projections.push_back(
                std::make_unique<NamedObjectProjection>(old_name, new_name, std::move(found.by_name), certain));
        } else if (!found.by_bytes.empty()) {
            projections.push_back(
                std::make_unique<ObjectProjection>(old_name, new_name, std::move(found.by_bytes), certain));
        }
    }
}

}  // namespace lockstow::detail
