#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace lockstow::cli {

/// A JSON value, null by default. An object keeps its keys in the order they were set.
///
///     Json::object().set("ok", true).set("peers", Json::list().add("a").add("b"))
class Json {
public:
    struct Member;
    using List = std::vector<Json>;
    using Object = std::vector<Member>;
    using Value = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string, List, Object>;

    Json();
    Json(bool value);
    Json(std::int64_t value);
    Json(std::uint64_t value);
    Json(double value);
    Json(std::string text);
    Json(std::string_view text);
    Json(const char* text);
    template <std::integral Integer>
    Json(Integer value)
        : Json(static_cast<std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>>(value)) {}
    template <class T>
    Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
    Json(const Json& other);
    Json(Json&& other) noexcept;
    Json& operator=(const Json& other);
    Json& operator=(Json&& other) noexcept;
    ~Json();

    static Json object();
    static Json list();
    template <class Range>
    static Json list(const Range& elements) {
        Json result = list();
        for (const auto& element : elements) result.add(element);
        return result;
    }
    static std::optional<Json> parse(std::string_view text);

    /// Adds a new key to an object.
    Json& set(std::string_view key, Json value);
    /// The same for a key that may be there already.
    Json& replace(std::string_view key, Json value);
    /// Adds to the end of a list.
    Json& add(Json value);

    /// An object's member, or null.
    const Json& operator[](std::string_view key) const;
    /// A list's elements, or none.
    [[nodiscard]] const List& elements() const;
    [[nodiscard]] const Value& value() const { return value_; }
    /// As JSON text on one line. Bytes that are not UTF-8 become U+FFFD.
    [[nodiscard]] std::string dump() const;

private:
    Value value_;
};

struct Json::Member {
    std::string key;
    Json value;
};

}  // namespace lockstow::cli
