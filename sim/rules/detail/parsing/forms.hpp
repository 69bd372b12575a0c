#pragma once

#include <lockstow/sim/rules/detail/parsing/field.hpp>

// The forms that keys are declared with.

namespace lockstow::content {

void flag(const Field& field, bool& value);
void decimal(const Field& field, Fixed& value);
void weight(const Field& field, Weight& value);
/// Any text, kept as it is.
void any_text(const Field& field, std::string& value);
/// One word that a command can hold, folded to lower case.
void word(const Field& field, std::string& value);
/// A `word` of dotted parts.
void tag(const Field& field, std::string& value);
void query(const Field& field, Query& value);

/// Whether `name` is a `word`. If not, that is an error at `field`.
bool check_word(const Field& field, const std::string& name);
void whole_between(const Field& field, std::int64_t& value, std::int64_t least, std::int64_t most);
void choice_among(const Field& field, std::size_t& index, std::span<const std::string_view> names);
/// Leaves out the keys of `table` that are absent, or the same as in `defaults`.
void drop_defaults(Node& table, const Node& defaults);

inline auto whole(std::int64_t least, std::int64_t most) {
    return [=]<class Integer>(const Field& field, Integer& value) {
        auto wide = static_cast<std::int64_t>(value);
        whole_between(field, wide, least, most);
        if (field.reading()) value = static_cast<Integer>(wide);
    };
}

/// One of an enum's names.
inline constexpr auto choice = []<NamedEnum Enum>(const Field& field, Enum& value) {
    auto index = static_cast<std::size_t>(value);
    choice_among(field, index, enum_names(value));
    if (field.reading()) value = static_cast<Enum>(index);
};

/// The name of a definition in the top-level table `section`.
inline auto reference(std::string_view section) {
    return [=](const Field& field, std::string& name) {
        word(field, name);
        if (field.reading() && !name.empty()) field.check_defined(section, name);
    };
}

/// That form, or "" for nothing.
template <class Form>
auto or_empty(Form form) {
    return [=](const Field& field, std::string& value) {
        const bool empty = field.reading() && field.in().kind == Node::Kind::text && field.in().text.empty();
        empty ? value.clear() : form(field, value);
    };
}

template <class Form>
auto optional_of(Form form) {
    return [=]<class T>(const Field& field, std::optional<T>& value) {
        if (field.reading()) value.emplace();
        if (value) form(field, *value);
    };
}

/// For a vector of up to `most` elements, or an array of exactly its size.
template <class Form>
auto list_of(Form form, std::size_t most = SIZE_MAX) {
    return [=]<class List>(const Field& field, List& list) {
        if (!field.reading()) {
            field.write(Node::Kind::list);
            for (auto& element : list) form(field.add(), element);
            return;
        }
        if (!field.expect(Node::Kind::list, "a list in [ ]")) return;
        const std::vector<Node>& nodes = field.in().children;
        if (nodes.size() > most) return field.error("has more than " + std::to_string(most) + " entries");
        if constexpr (!detail::is_std_array<List>) list = List(nodes.size());
        if (nodes.size() != list.size()) return field.error("needs " + std::to_string(list.size()) + " entries");
        for (std::size_t i = 0; i < nodes.size(); ++i) form(field.child(nodes[i]), list[i]);
    };
}

/// A table whose keys are names that the designer chooses. `check_key(field, name)` checks each.
template <class CheckKey, class Form>
auto map_of(CheckKey check_key, Form form, std::size_t most = SIZE_MAX) {
    return [=]<class T>(const Field& field, std::map<std::string, T>& map) {
        if (!field.reading()) {
            field.write(Node::Kind::table);
            for (auto& [name, value] : map) form(field.add(name), value);
            return;
        }
        if (!field.expect(Node::Kind::table, "a table")) return;
        if (field.in().children.size() > most) return field.error("has more than " + std::to_string(most) + " entries");
        for (const Node& node : field.in().children) {
            const Field member = field.child(node);
            const auto [entry, is_new] = map.try_emplace(node.key);
            if (!is_new) member.error("is given twice; letter case makes no difference");
            check_key(member, node.key);
            form(member, entry->second);
        }
    };
}

/// For `map_of`: a name that becomes an id.
template <class NameId>
void id_name(const Field& field, const std::string& name) {
    if (check_word(field, name)) field.claim_id(NameId::domain, id_of<NameId>(name).value, name);
}

/// Writes the keys that `Declare` lists, all of them.
template <auto Declare, class T>
void write_keys(const Field& field, T& value) {
    Keys keys(field);
    Declare(keys, value);
    field.write(Node::Kind::table);
}

/// A table with the keys that `Declare` lists. Only those that differ from a `T{}` are written.
template <auto Declare>
inline constexpr auto table_of = []<class T>(const Field& field, T& value) {
    if (field.reading()) {
        if (!field.expect(Node::Kind::table, "a table")) return;
        Keys keys(field);
        Declare(keys, value);
        return keys.reject_unknown();
    }
    static const Node defaults = [] {
        Node node;
        T blank{};
        write_keys<Declare>(Field(node), blank);
        return node;
    }();
    field.out().children.reserve(defaults.children.size());
    write_keys<Declare>(field, value);
    drop_defaults(field.out(), defaults);
};

}  // namespace lockstow::content
