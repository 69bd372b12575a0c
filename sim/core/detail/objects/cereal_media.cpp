#include <lockstow/sim/core/detail/objects/cereal_media.hpp>

#include <utility>

namespace lockstow::detail {

std::optional<std::string_view> Steps::push(PathStep step) {
    const char* const name = std::exchange(name_, nullptr);
    steps_.push_back(step);
    if (in_wrapper()) return {};
    return name != nullptr ? name : "";
}

bool Steps::pop() {
    const bool was_step = !in_wrapper();
    steps_.pop_back();
    return was_step;
}

void LayoutSink::enter(PathStep step) {
    if (const auto step_name = push(step)) builder.open(*step_name);
}

void LayoutSink::leave() {
    if (pop()) builder.close();
}

void PathSource::enter(PathStep step) {
    const auto step_name = push(step);
    if (!step_name) return;
    const std::size_t outer_size = path_.size();
    if (!levels_.empty()) append_step(path_, *step_name, ++levels_.back().times_named[std::string(*step_name)]);
    levels_.push_back({outer_size, {}, tag_is_next_});
}

void PathSource::leave() {
    if (!pop()) return;
    path_.resize(levels_.back().outer_size);
    levels_.pop_back();
}

void PathSource::text(std::string& value) {
    if (const std::string* const stored = fields_.text(path_)) value = *stored;
}

bool PathSource::skip_if_absent() {
    tag_is_next_ = true;
    if (levels_.empty()) return false;
    std::string path = path_;
    append_step(path, next_name(), levels_.back().times_named[next_name()] + 1);
    if (fields_.has_any(path)) return false;
    tag_is_next_ = false;
    enter(PathStep::plain);
    fields_.text(path_);  // This notes it as defaulted.
    leave();
    return true;
}

std::uint64_t PathSource::size() {
    levels_.back().has_fresh_numbers = true;
    std::string path = path_;
    append_step(path, "size", 1);
    return fields_.length(path);
}

}  // namespace lockstow::detail
