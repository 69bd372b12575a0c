#include <lockstow/sim/core/detail/objects/field_paths.hpp>

#include <utility>

namespace lockstow::detail {

void Paths::enter(PathStep node) {
    const std::size_t outer_length = path_.size();
    const char* const given = std::exchange(name_, nullptr);
    if (!levels_.empty() && levels_.back().node == PathStep::plain) {
        if (given != nullptr) {
            path_.append(path_.empty() ? "" : ".").append(given);
        } else {
            path_ += "[" + std::to_string(levels_.back().unnamed++) + "]";
        }
    }
    levels_.push_back({node, outer_length, 0});
}

void Paths::leave() {
    path_.resize(levels_.back().outer_length);
    levels_.pop_back();
}

const std::string* FieldsSource::find(const std::string& where) const {
    const auto found = fields_.find(where);
    return found != fields_.end() ? &found->second : nullptr;
}

void FieldsSource::fail(const std::string& where) {
    if (status_) status_ = Error{"the stored " + where + " does not fit its field", ErrorCode::invalid_state};
}

void FieldsSource::text(std::string& value) {
    if (const std::string* const stored = find(path())) value = *stored;
}

std::uint64_t FieldsSource::size() {
    const std::string* const stored = find(size_path());
    const std::uint64_t size = stored != nullptr ? parse<std::uint64_t>(*stored, size_path()) : 0;
    // Elements have fields, so a size that the fields cannot account for is not believed.
    if (size > elements_left_) fail(size_path());
    if (!status_) return 0;
    elements_left_ -= size;
    return size;
}

}  // namespace lockstow::detail
