#include <lockstow/sim/rules/detail/parsing/forms.hpp>
#include <lockstow/sim/rules/text/tokens.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::content {
namespace {

bool expect_number(const Field& field) {
    return field.in().kind == Node::Kind::whole || field.expect(Node::Kind::decimal, "a number");
}

/// A thousand times a decimal, by moving its point rather than by multiplying a rounded value.
std::optional<Fixed> thousandfold(std::string_view number) {
    const std::size_t e = std::min(number.find('e'), number.size());
    const std::optional<Fixed> exponent = e == number.size() ? Fixed{} : parse_fixed(number.substr(e + 1));
    if (!exponent) return std::nullopt;
    return parse_fixed(fmt::format("{}e{}", number.substr(0, e), exponent->floor() + 3));
}

void query_keys(Keys& keys, Query& value) {
    keys("any", value.any, list_of(tag));
    keys("all", value.all, list_of(tag));
    keys("none", value.none, list_of(tag));
}

}  // namespace

void flag(const Field& field, bool& value) {
    if (!field.reading()) return field.write(Node::Kind::flag, value ? "true" : "false");
    if (field.expect(Node::Kind::flag, "true or false")) value = field.in().text == "true";
}

void whole_between(const Field& field, std::int64_t& value, std::int64_t least, std::int64_t most) {
    if (!field.reading()) return field.write(Node::Kind::whole, std::to_string(value));
    if (!field.expect(Node::Kind::whole, "a whole number")) return;
    const std::int64_t number = std::stoll(field.in().text);
    if (number < least || number > most) {
        return field.error(fmt::format("must be from {} to {}, not {}", least, most, number));
    }
    value = number;
}

void decimal(const Field& field, Fixed& value) {
    if (!field.reading()) return field.write(Node::Kind::decimal, to_string(value));
    if (!expect_number(field)) return;
    const std::optional<Fixed> number = parse_fixed(field.in().text);
    if (!number) return field.error(fmt::format("{} is not within ±{}", field.in().text, Fixed::max().floor()));
    value = *number;
}

void weight(const Field& field, Weight& value) {
    if (!field.reading()) return field.write(Node::Kind::decimal, text::print_weight(value));
    if (!expect_number(field)) return;
    const std::string& written = field.in().text;
    const std::optional<Fixed> number = thousandfold(written);
    if (!number || *number < Fixed{} || *number > Fixed::from_int(std::int64_t{limits::weight})) {
        return field.error(fmt::format("must be from 0 to {}, not {}", text::print_weight({limits::weight}), written));
    }
    if (number->floor() != number->ceil()) return field.error(written + " has more than three decimals");
    value.thousandths = static_cast<std::uint64_t>(number->floor());
}

void any_text(const Field& field, std::string& value) {
    if (!field.reading()) return field.write(Node::Kind::text, value);
    if (field.expect(Node::Kind::text, "text in quotes")) value = field.in().text;
}

bool check_word(const Field& field, const std::string& name) {
    if (name.size() > limits::tag_bytes) {
        field.error(fmt::format("{} is longer than {} bytes", text::mention(name), limits::tag_bytes));
    } else if (!text::is_plain_word(name)) {
        field.error(text::with_typing_note(fmt::format("{} cannot be a name, which is one word without any of {}#$\"",
                                                       text::mention(name), text::signs),
                                           name));
    } else if (name.starts_with('.') || name.ends_with('.') || name.find("..") != std::string::npos) {
        field.error(text::mention(name) + " needs a word on both sides of each dot");
    } else {
        const std::string_view unseen = text::unseen_character(name);
        if (!unseen.empty()) field.warn(fmt::format("{} has {}", text::mention(name), unseen));
        return true;
    }
    return false;
}

void word(const Field& field, std::string& value) {
    if (!field.reading()) return field.write(Node::Kind::text, value);
    if (!field.expect(Node::Kind::text, "a name in quotes")) return;
    if (check_word(field, field.in().text)) value = fold_case(field.in().text);
}

void tag(const Field& field, std::string& value) {
    word(field, value);
    if (!field.reading()) return;
    for (std::size_t end = 0; end < value.size();) {
        end = std::min(value.find('.', end + 1), value.size());
        const std::string_view part = std::string_view(value).substr(0, end);
        field.claim_id(TagId::domain, id_of<TagId>(part).value, part);
    }
}

void query(const Field& field, Query& value) {
    const bool as_list =
        field.reading() ? field.in().kind != Node::Kind::table : value.all.empty() && value.none.empty();
    as_list ? list_of(tag)(field, value.any) : table_of<query_keys>(field, value);
}

void choice_among(const Field& field, std::size_t& index, std::span<const std::string_view> names) {
    if (!field.reading()) return field.write(Node::Kind::text, std::string(index < names.size() ? names[index] : ""));
    if (!field.expect(Node::Kind::text, "text in quotes")) return;
    const std::string name = fold_case(field.in().text);
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) return field.error(text::unknown_name("choice", name, {names.begin(), names.end()}));
    index = static_cast<std::size_t>(found - names.begin());
}

void drop_defaults(Node& table, const Node& defaults) {
    std::erase_if(table.children, [&](const Node& node) {
        const Node* usual = defaults.find(node.key);
        return node.kind == Node::Kind::absent || (usual != nullptr && usual->same_value(node));
    });
    table.children.shrink_to_fit();
}

}  // namespace lockstow::content
