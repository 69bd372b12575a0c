#pragma once

#include <lockstow/sim/core/image.hpp>

#include <set>

namespace lockstow::detail {

/// Gives an object its stored values by path, when its layout has changed, and notes which were asked for.
class FieldSource {
public:
    /// `defaults` stand in for paths that were not stored.
    FieldSource(FieldValues stored, FieldValues defaults);

    /// Null if there is neither a stored value nor a default.
    const std::string* text(const std::string& path);
    /// The same for a number's bits. A value that does not fit is an error.
    std::optional<std::uint64_t> number(const std::string& path, ValueKind kind, std::size_t size);
    std::uint64_t length(const std::string& path);
    /// Whether there is an unread value or a default at this path or inside it.
    [[nodiscard]] bool has_any(const std::string& path) const;
    /// The value at this path is not one that its type can have.
    void refuse(const std::string& path);

    [[nodiscard]] const Status& status() const { return status_; }
    /// The stored values that nothing has asked for.
    [[nodiscard]] const FieldValues& unread() const { return unread_; }
    [[nodiscard]] const std::set<std::string>& defaulted() const { return defaulted_; }

private:
    FieldValues unread_;
    FieldValues read_;
    FieldValues defaults_;
    std::set<std::string> defaulted_;
    std::uint64_t elements_left_;
    Status status_;
};

}  // namespace lockstow::detail
