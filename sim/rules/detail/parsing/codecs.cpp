#include <lockstow/sim/rules/detail/parsing/codecs.hpp>
#include <lockstow/sim/rules/text/tokens.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::content {
namespace {

bool expect_number(const TomlCursor& cursor) {
    return cursor.in().kind == TomlNode::Kind::whole || cursor.expect(TomlNode::Kind::decimal, "a number");
}

/// A thousand times a decimal, by moving its point rather than by multiplying a rounded value.
std::optional<Fixed> thousandfold(std::string_view number) {
    const std::size_t e = std::min(number.find('e'), number.size());
    const std::optional<Fixed> exponent = e == number.size() ? Fixed{} : parse_fixed(number.substr(e + 1));
    if (!exponent) return std::nullopt;
    return parse_fixed(fmt::format("{}e{}", number.substr(0, e), exponent->floor() + 3));
}

void describe_range(const TomlCursor& cursor, std::string least, std::string most) {
    cursor.state("minimum", TomlNode::Kind::decimal, std::move(least));
    cursor.state("maximum", TomlNode::Kind::decimal, std::move(most));
}

void query_keys(Keys& keys, Query& value) {
    keys("any", value.any, list_of(tag));
    keys("all", value.all, list_of(tag));
    keys("none", value.none, list_of(tag));
}

}  // namespace

void flag(const TomlCursor& cursor, bool& value) {
    if (!cursor.reading()) return cursor.write(TomlNode::Kind::flag, value ? "true" : "false");
    if (cursor.expect(TomlNode::Kind::flag, "true or false")) value = cursor.in().text == "true";
}

void whole_between(const TomlCursor& cursor, std::int64_t& value, std::int64_t least, std::int64_t most) {
    if (cursor.describing()) describe_range(cursor, std::to_string(least), std::to_string(most));
    if (!cursor.reading()) return cursor.write(TomlNode::Kind::whole, std::to_string(value));
    if (!cursor.expect(TomlNode::Kind::whole, "a whole number")) return;
    const std::int64_t number = std::stoll(cursor.in().text);
    if (number < least || number > most) {
        return cursor.error(fmt::format("must be from {} to {}, not {}", least, most, number));
    }
    value = number;
}

void decimal(const TomlCursor& cursor, Fixed& value) {
    if (!cursor.reading()) return cursor.write(TomlNode::Kind::decimal, to_string(value));
    if (!expect_number(cursor)) return;
    const std::optional<Fixed> number = parse_fixed(cursor.in().text);
    if (!number) return cursor.error(fmt::format("{} is not within ±{}", cursor.in().text, Fixed::max().floor()));
    value = *number;
}

void weight(const TomlCursor& cursor, Weight& value) {
    if (cursor.describing()) describe_range(cursor, "0", text::print_weight({limits::weight}));
    if (!cursor.reading()) return cursor.write(TomlNode::Kind::decimal, text::print_weight(value));
    if (!expect_number(cursor)) return;
    const std::string& written = cursor.in().text;
    const std::optional<Fixed> number = thousandfold(written);
    if (!number || *number < Fixed{} || *number > Fixed::from_int(std::int64_t{limits::weight})) {
        return cursor.error(fmt::format("must be from 0 to {}, not {}", text::print_weight({limits::weight}), written));
    }
    if (number->floor() != number->ceil()) return cursor.error(written + " has more than three decimals");
    value.thousandths = static_cast<std::uint64_t>(number->floor());
}

void any_text(const TomlCursor& cursor, std::string& value) {
    if (!cursor.reading()) return cursor.write(TomlNode::Kind::text, value);
    if (cursor.expect(TomlNode::Kind::text, "text in quotes")) value = cursor.in().text;
}

bool check_word(const TomlCursor& cursor, const std::string& name) {
    if (name.size() > limits::tag_bytes) {
        cursor.error(fmt::format("{} is longer than {} bytes", text::mention(name), limits::tag_bytes));
    } else if (!text::is_plain_word(name)) {
        cursor.error(text::with_typing_note(fmt::format("{} cannot be a name, which is one word without any of {}#$\"",
                                                        text::mention(name), text::signs),
                                            name));
    } else if (name.starts_with('.') || name.ends_with('.') || name.find("..") != std::string::npos) {
        cursor.error(text::mention(name) + " needs a word on both sides of each dot");
    } else {
        const std::string_view unseen = text::unseen_character(name);
        if (!unseen.empty()) cursor.warn(fmt::format("{} has {}", text::mention(name), unseen));
        return true;
    }
    return false;
}

void word(const TomlCursor& cursor, std::string& value) {
    if (!cursor.reading()) return cursor.write(TomlNode::Kind::text, value);
    if (!cursor.expect(TomlNode::Kind::text, "a name in quotes")) return;
    if (check_word(cursor, cursor.in().text)) value = fold_case(cursor.in().text);
}

void tag(const TomlCursor& cursor, std::string& value) {
    word(cursor, value);
    if (!cursor.reading()) return;
    for (std::size_t end = 0; end < value.size();) {
        end = std::min(value.find('.', end + 1), value.size());
        const std::string_view part = std::string_view(value).substr(0, end);
        cursor.claim_id(TagId::domain, id_of<TagId>(part).value, part);
    }
}

void query(const TomlCursor& cursor, Query& value) {
    const bool as_list =
        cursor.reading() ? cursor.in().kind != TomlNode::Kind::table : value.all.empty() && value.none.empty();
    one_form(cursor, as_list ? 0 : 1, form(list_of(tag), value.any), form(table_of<query_keys>, value));
}

void choice_among(const TomlCursor& cursor, std::size_t& index, std::span<const std::string_view> names) {
    if (cursor.describing()) {
        const TomlCursor all = cursor.state("enum", TomlNode::Kind::list);
        for (const std::string_view name : names) all.state({}, TomlNode::Kind::text, std::string(name));
    }
    if (!cursor.reading())
        return cursor.write(TomlNode::Kind::text, std::string(index < names.size() ? names[index] : ""));
    if (!cursor.expect(TomlNode::Kind::text, "text in quotes")) return;
    const std::string name = fold_case(cursor.in().text);
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) return cursor.error(text::unknown_name("choice", name, {names.begin(), names.end()}));
    index = static_cast<std::size_t>(found - names.begin());
}

void describe_defaults(TomlNode& properties, const TomlNode& defaults) {
    for (TomlNode& property : properties.children) {
        const TomlNode* const usual = defaults.find(property.key);
        if (usual == nullptr || (usual->text.empty() && usual->children.empty())) continue;
        // A number outside its own range stands for "not given".
        const TomlNode* const least = property.find("minimum");
        if (least != nullptr && parse_fixed(usual->text) < parse_fixed(least->text)) continue;
        property.children.emplace_back(*usual).key = "default";
    }
}

void drop_defaults(TomlNode& table, const TomlNode& defaults) {
    std::erase_if(table.children, [&](const TomlNode& node) {
        const TomlNode* usual = defaults.find(node.key);
        return node.kind == TomlNode::Kind::absent || (usual != nullptr && usual->same_value(node));
    });
    table.children.shrink_to_fit();
}

}  // namespace lockstow::content
