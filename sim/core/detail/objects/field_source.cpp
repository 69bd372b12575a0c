#include <lockstow/sim/core/detail/objects/field_source.hpp>
#include <lockstow/sim/core/detail/objects/object_fields.hpp>

namespace lockstow::detail {

FieldSource::FieldSource(FieldValues stored, FieldValues defaults)
    : unread_(std::move(stored)),
      defaults_(std::move(defaults)),
      elements_left_(4 * (unread_.size() + defaults_.size())) {}

const std::string* FieldSource::text(const std::string& path) {
    read_.insert(unread_.extract(path));
    if (const auto stored = read_.find(path); stored != read_.end()) return &stored->second;
    defaulted_.insert(path);
    const auto usual = defaults_.find(path);
    return usual != defaults_.end() ? &usual->second : nullptr;
}

std::optional<std::uint64_t> FieldSource::number(const std::string& path, ValueKind kind, std::size_t size) {
    const std::string* const stored = text(path);
    if (stored == nullptr) return {};
    const std::optional<std::uint64_t> bits = parse_value(*stored, kind, size);
    if (!bits) refuse(path);
    return bits;
}

std::uint64_t FieldSource::length(const std::string& path) {
    const std::uint64_t length = number(path, ValueKind::unsigned_integer, 8).value_or(0);
    // Elements have fields, so a length that the fields cannot account for is not believed.
    if (length > elements_left_) refuse(path);
    if (!status_) return 0;
    elements_left_ -= length;
    return length;
}

bool FieldSource::has_any(const std::string& path) const {
    for (const FieldValues* const fields : {&unread_, &defaults_}) {
        for (auto field = fields->lower_bound(path); field != fields->end() && field->first.starts_with(path);
             ++field) {
            if (is_field_of(path, field->first)) return true;
        }
    }
    return false;
}

void FieldSource::refuse(const std::string& path) {
    if (status_) status_ = Error{"the stored " + path + " does not fit its field", ErrorCode::invalid_state};
}

}  // namespace lockstow::detail
