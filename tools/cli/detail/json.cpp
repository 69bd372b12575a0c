#include <lockstow/cli/detail/json.hpp>

#include <nlohmann/json.hpp>

namespace lockstow::cli {

namespace {

using LibraryJson = nlohmann::ordered_json;

struct ToLibrary {
    LibraryJson operator()(std::monostate /*null*/) const { return nullptr; }
    LibraryJson operator()(const Json::List& list) const {
        LibraryJson result = LibraryJson::array();
        for (const Json& element : list) result.push_back(std::visit(*this, element.value()));
        return result;
    }
    LibraryJson operator()(const Json::Object& object) const {
        // Appending skips the search for an equal key, which would make a large dump quadratic.
        LibraryJson::object_t members;
        members.reserve(object.size());
        for (const auto& [key, value] : object) members.emplace_back(key, std::visit(*this, value.value()));
        return members;
    }
    template <class Scalar>
    LibraryJson operator()(const Scalar& scalar) const {
        return scalar;
    }
};

Json from_library(const LibraryJson& value) {
    if (value.is_boolean()) return value.get<bool>();
    if (value.is_number_unsigned()) return value.get<std::uint64_t>();
    if (value.is_number_integer()) return value.get<std::int64_t>();
    if (value.is_number()) return value.get<double>();
    if (value.is_string()) return value.get<std::string>();
    if (value.is_null()) return {};
    Json result = value.is_array() ? Json::list() : Json::object();
    for (auto child = value.begin(); child != value.end(); ++child) {
        value.is_array() ? result.add(from_library(*child)) : result.set(child.key(), from_library(*child));
    }
    return result;
}

}  // namespace

Json::Json() = default;
Json::Json(bool value) : value_(value) {}
Json::Json(std::int64_t value) : value_(value) {}
Json::Json(std::uint64_t value) : value_(value) {}
Json::Json(double value) : value_(value) {}
Json::Json(std::string text) : value_(std::move(text)) {}
Json::Json(std::string_view text) : value_(std::string(text)) {}
Json::Json(const char* text) : value_(std::string(text)) {}
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;

Json Json::object() {
    Json json;
    json.value_.emplace<Object>();
    return json;
}

Json Json::list() {
    Json json;
    json.value_.emplace<List>();
    return json;
}

std::optional<Json> Json::parse(std::string_view text) {
    const LibraryJson parsed = LibraryJson::parse(text, nullptr, false);
    if (parsed.is_discarded()) return std::nullopt;
    return std::make_optional(from_library(parsed));
}

Json& Json::set(std::string_view key, Json value) {
    std::get<Object>(value_).push_back({std::string(key), std::move(value)});
    return *this;
}

Json& Json::replace(std::string_view key, Json value) {
    std::erase_if(std::get<Object>(value_), [&](const auto& member) { return member.key == key; });
    return set(key, std::move(value));
}

Json& Json::add(Json value) {
    std::get<List>(value_).push_back(std::move(value));
    return *this;
}

const Json& Json::operator[](std::string_view key) const {
    static const Json null;
    if (const auto* const object = std::get_if<Object>(&value_)) {
        for (const Member& member : *object) {
            if (member.key == key) return member.value;
        }
    }
    return null;
}

const Json::List& Json::elements() const {
    static const List none;
    const auto* const list = std::get_if<List>(&value_);
    return list != nullptr ? *list : none;
}

std::string Json::dump() const {
    return std::visit(ToLibrary{}, value_).dump(-1, ' ', false, LibraryJson::error_handler_t::replace);
}

}  // namespace lockstow::cli
