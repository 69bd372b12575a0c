#include <lockstow/replay/detail/compare/layout/object_in_state.hpp>
#include <lockstow/sim/core/detail/merge_maps.hpp>

#include <charconv>
#include <set>

namespace lockstow::detail {

namespace {

/// `units[].health` for `units[3].health`, and `units..health` for `units.3.health`.
std::string without_indexes(const std::string& path) {
    std::string result;
    for (const char letter : path) {
        const bool in_index = letter >= '0' && letter <= '9' && (result.ends_with('[') || result.ends_with('.'));
        if (!in_index) result += letter;
    }
    return result;
}

std::set<std::string> paths_without_indexes(const FieldValues& fields) {
    std::set<std::string> paths;
    for (const auto& field : fields) paths.insert(without_indexes(field.first));
    return paths;
}

std::string size_path_of(const std::string& list) { return list.empty() ? "size" : list + ".size"; }

}  // namespace

ObjectInState::ObjectInState(const StateImage& state, const std::string& name) : state_(state), name_(name) {
    for (auto& [path, text] : state.fields_of(name)) {
        if (path.starts_with('#')) {
            std::from_chars(text.data(), text.data() + text.size(), parts_[path.substr(1)], 16);
        } else {
            fields_.emplace_hint(fields_.end(), path, std::move(text));
        }
    }
}

std::optional<Hash> ObjectInState::hash_of_parts(Hash id) const {
    if (parts_.empty()) return {};
    Hash sum = 0;
    for (const auto& [part, hash] : parts_) sum += hash_part(id, hash_text(part), hash);
    return sum;
}

ObjectMember ObjectInState::member_at(const std::string& path) const {
    ObjectMember member;
    for (std::size_t at = 0; at < path.size(); ++at) {
        // An array or an unnamed member has an index too, but no size beside it.
        if (path[at] == '[' && fields_.contains(size_path_of(path.substr(0, at)))) {
            ObjectMember::Element& element = member.lists.emplace_back();
            element.size_name = size_path_of(member.name);
            const char* const end = std::from_chars(path.data() + at + 1, path.data() + path.size(), element.index).ptr;
            member.name += '[';
            at = static_cast<std::size_t>(end - path.data()) - 1;
        } else {
            member.name += path[at];
        }
    }
    return member;
}

std::vector<ObjectMember> ObjectInState::members() const {
    std::vector<ObjectMember> members;
    if (!has_layout() || bytes() == nullptr) return members;
    const auto add = [&](const PlacedValue& value) {
        if (value.kind == ValueKind::unnamed) return;
        ObjectMember& member = members.emplace_back(member_at(value.path));
        member.offset = value.offset;
        // A text's bytes begin after its length.
        member.size =
            static_cast<std::size_t>(value.bytes.data() - bytes()->data()) + value.bytes.size() - value.offset;
    };
    if (!walk_layout(state_.layouts.at(name_), *bytes(), add)) members.clear();
    return members;
}

bool ObjectInState::agrees_by_name(const ObjectInState& newer) const {
    bool agree = true;
    std::vector<const std::string*> only_old;
    std::vector<const std::string*> only_new;
    merge_maps(fields_, newer.fields_, [&](const std::string& path, const std::string* was, const std::string* is) {
        if (was == nullptr) only_new.push_back(&path);
        if (is == nullptr) only_old.push_back(&path);
        if (was != nullptr && is != nullptr && *was != *is) agree = false;
    });
    if (!agree) return false;
    // In a layout, every list has its size as a field. A `visit` need not give one, nor does a name that repeats.
    if (newer.has_layout()) {
        return std::none_of(only_new.begin(), only_new.end(), [&](const std::string* path) {
            const std::size_t open = path->rfind('(');
            const std::size_t close = path->find(')', open);
            return close != std::string::npos && fields_.contains(path->substr(0, open) + path->substr(close + 1));
        });
    }
    const auto is_element_of = [](const std::vector<const std::string*>& paths, const FieldValues& other) {
        if (paths.empty()) return false;
        const std::set<std::string> known = paths_without_indexes(other);
        return std::any_of(paths.begin(), paths.end(),
                           [&](const std::string* path) { return known.contains(without_indexes(*path)); });
    };
    return !is_element_of(only_old, newer.fields_) && !is_element_of(only_new, fields_);
}

}  // namespace lockstow::detail
