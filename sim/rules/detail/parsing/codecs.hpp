#pragma once

#include <lockstow/sim/rules/detail/parsing/toml_cursor.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

#include <set>

// The codecs that keys are declared with.

namespace lockstow::content {

void flag(const TomlCursor& cursor, bool& value);
void decimal(const TomlCursor& cursor, Fixed& value);
void weight(const TomlCursor& cursor, Weight& value);
/// Any text, kept as it is.
void any_text(const TomlCursor& cursor, std::string& value);
/// One word that a command can hold, folded to lower case.
void word(const TomlCursor& cursor, std::string& value);
/// A `word` of dotted parts.
void tag(const TomlCursor& cursor, std::string& value);
void query(const TomlCursor& cursor, Query& value);

/// Whether `name` is a `word`. If not, that is an error at `cursor`.
bool check_word(const TomlCursor& cursor, const std::string& name);
void whole_between(const TomlCursor& cursor, std::int64_t& value, std::int64_t least, std::int64_t most);
void choice_among(const TomlCursor& cursor, std::size_t& index, std::span<const std::string_view> names);
/// Leaves out the keys of `table` that are absent, or the same as in `defaults`.
void drop_defaults(TomlNode& table, const TomlNode& defaults);

/// Gives each of a schema's `properties` its value in `defaults`.
void describe_defaults(TomlNode& properties, const TomlNode& defaults);

/// For a value with several forms: runs the one at `chosen`, or describes them all. A form takes only the cursor.
template <class... Forms>
void one_form(const TomlCursor& cursor, std::size_t chosen, const Forms&... forms) {
    if (cursor.describing()) {
        const TomlCursor any = cursor.state("anyOf", TomlNode::Kind::list);
        (forms(any.add()), ...);
    } else {
        std::size_t position = 0;
        ((position++ == chosen ? forms(cursor) : void()), ...);
    }
}

/// For `one_form`: that codec with that value, which must outlive the form.
template <class Codec, class T>
auto form(Codec codec, T& value) {
    return [codec, &value](const TomlCursor& cursor) { codec(cursor, value); };
}

inline auto whole(std::int64_t least, std::int64_t most) {
    return [=]<class Integer>(const TomlCursor& cursor, Integer& value) {
        auto wide = static_cast<std::int64_t>(value);
        whole_between(cursor, wide, least, most);
        if (cursor.reading()) value = static_cast<Integer>(wide);
    };
}

/// One of an enum's names.
inline constexpr auto choice = []<NamedEnum Enum>(const TomlCursor& cursor, Enum& value) {
    auto index = static_cast<std::size_t>(value);
    choice_among(cursor, index, enum_names(value));
    if (cursor.reading()) value = static_cast<Enum>(index);
};

/// The name of a definition in the top-level table `section`.
inline auto reference(std::string_view section) {
    return [=](const TomlCursor& cursor, std::string& name) {
        word(cursor, name);
        if (cursor.reading() && !name.empty()) cursor.check_defined(section, name);
    };
}

/// That codec, or "" for nothing.
template <class Codec>
auto or_empty(Codec codec) {
    return [=](const TomlCursor& cursor, std::string& value) {
        const bool empty = cursor.reading() && cursor.in().kind == TomlNode::Kind::text && cursor.in().text.empty();
        empty ? value.clear() : codec(cursor, value);
    };
}

template <class Codec>
auto optional_of(Codec codec) {
    return [=]<class T>(const TomlCursor& cursor, std::optional<T>& value) {
        if (cursor.reading() || cursor.describing()) value.emplace();
        if (value) codec(cursor, *value);
    };
}

/// For a vector of up to `most` elements, or an array of exactly its size.
template <class Codec>
auto list_of(Codec codec, std::size_t most = SIZE_MAX) {
    return [=]<class List>(const TomlCursor& cursor, List& list) {
        if (cursor.describing()) {
            cursor.write(TomlNode::Kind::list);
            constexpr bool exact = detail::is_std_array<List>;
            if (exact) cursor.state("minItems", TomlNode::Kind::whole, std::to_string(list.size()));
            if (exact || most != SIZE_MAX)
                cursor.state("maxItems", TomlNode::Kind::whole, std::to_string(exact ? list.size() : most));
            typename List::value_type element{};
            return codec(cursor.add("items"), element);
        }
        if (!cursor.reading()) {
            cursor.write(TomlNode::Kind::list);
            for (auto& element : list) codec(cursor.add(), element);
            return;
        }
        if (!cursor.expect(TomlNode::Kind::list, "a list in [ ]")) return;
        const std::vector<TomlNode>& nodes = cursor.in().children;
        if (nodes.size() > most) return cursor.error("has more than " + std::to_string(most) + " entries");
        if constexpr (!detail::is_std_array<List>) list = List(nodes.size());
        if (nodes.size() != list.size()) return cursor.error("needs " + std::to_string(list.size()) + " entries");
        for (std::size_t i = 0; i < nodes.size(); ++i) codec(cursor.child(nodes[i]), list[i]);
    };
}

/// A list in which no name comes twice.
template <class Codec>
auto distinct(Codec codec, std::size_t most) {
    return [=](const TomlCursor& cursor, Words& names) {
        list_of(codec, most)(cursor, names);
        if (!cursor.reading()) return;
        std::set<std::string_view> seen;
        for (const std::string& name : names) {
            if (!name.empty() && !seen.insert(name).second) cursor.error(text::mention(name) + " is listed twice");
        }
    };
}

/// A table whose keys are names that the designer chooses. `check_key(cursor, name)` checks each.
template <class CheckKey, class Codec>
auto map_of(CheckKey check_key, Codec codec, std::size_t most = SIZE_MAX) {
    return [=]<class T>(const TomlCursor& cursor, std::map<std::string, T>& map) {
        if (cursor.describing()) {
            cursor.write(TomlNode::Kind::table);
            return codec(cursor.add("additionalProperties"), map[""]);
        }
        if (!cursor.reading()) {
            cursor.write(TomlNode::Kind::table);
            for (auto& [name, value] : map) codec(cursor.add(name), value);
            return;
        }
        if (!cursor.expect(TomlNode::Kind::table, "a table")) return;
        if (cursor.in().children.size() > most)
            return cursor.error("has more than " + std::to_string(most) + " entries");
        for (const TomlNode& node : cursor.in().children) {
            const TomlCursor member = cursor.child(node);
            const auto [entry, is_new] = map.try_emplace(node.key);
            if (!is_new) member.error("is given twice; letter case makes no difference");
            check_key(member, node.key);
            codec(member, entry->second);
        }
    };
}

/// For `map_of`: a name that becomes an id.
template <class NameId>
void id_name(const TomlCursor& cursor, const std::string& name) {
    if (check_word(cursor, name)) cursor.claim_id(NameId::domain, id_of<NameId>(name).value, name);
}

/// A `word` that becomes an id.
template <class NameId>
void name_with_id(const TomlCursor& cursor, std::string& name) {
    word(cursor, name);
    if (cursor.reading() && !name.empty()) cursor.claim_id(NameId::domain, id_of<NameId>(name).value, name);
}

/// Writes the keys that `Declare` lists, all of them.
template <auto Declare, class T>
void write_keys(const TomlCursor& cursor, T& value) {
    Keys keys(cursor);
    Declare(keys, value);
    cursor.write(TomlNode::Kind::table);
}

/// A table with the keys that `Declare` lists. Only those that differ from a `T{}` are written.
template <auto Declare>
inline constexpr auto table_of = []<class T>(const TomlCursor& cursor, T& value) {
    if (cursor.reading()) {
        if (!cursor.expect(TomlNode::Kind::table, "a table")) return;
        Keys keys(cursor);
        Declare(keys, value);
        return keys.reject_unknown();
    }
    static const TomlNode defaults = [] {
        TomlNode node;
        T blank{};
        write_keys<Declare>(TomlCursor(node), blank);
        return node;
    }();
    if (cursor.describing()) {
        cursor.write(TomlNode::Kind::table);
        cursor.state("additionalProperties", TomlNode::Kind::flag, "false");
        const TomlCursor properties = cursor.add("properties");
        Keys keys(properties);
        Declare(keys, value);
        return describe_defaults(properties.out(), defaults);
    }
    cursor.out().children.reserve(defaults.children.size());
    write_keys<Declare>(cursor, value);
    drop_defaults(cursor.out(), defaults);
};

template <auto Declare, class T>
void definition_keys(Keys& keys, T& value) {
    std::string expanded_before_reading;
    keys("like", expanded_before_reading, word);
    Declare(keys, value);
}

/// `table_of` for a definition in a top-level table.
template <auto Declare>
inline constexpr auto definition_of =
    []<class T>(const TomlCursor& cursor, T& value) { table_of<definition_keys<Declare, T>>(cursor, value); };

}  // namespace lockstow::content
