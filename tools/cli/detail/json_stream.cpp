#include <lockstow/cli/detail/json_stream.hpp>

#include <ostream>

namespace lockstow::cli {

void JsonStream::append(std::string_view text) {
    constexpr std::size_t most_held = std::size_t{64} << 10U;
    if (std::exchange(needs_comma_, true)) unwritten_ += ',';
    unwritten_ += text;
    if (unwritten_.size() < most_held) return;
    out_ << unwritten_;
    unwritten_.clear();
    has_written_ = true;
}

void JsonStream::open_list(std::string_view key) {
    append(Json(key).dump() + ":[");
    closers_ += ']';
    needs_comma_ = false;
}

void JsonStream::open_object(const Json& members) {
    append("{");
    closers_ += '}';
    needs_comma_ = false;
    add_members(members);
}

void JsonStream::add(const Json& element) { append(element.dump()); }

void JsonStream::add_members(const Json& members) {
    const std::string in_braces = members.dump();
    if (in_braces.size() > 2) append(std::string_view(in_braces).substr(1, in_braces.size() - 2));
}

void JsonStream::close() {
    unwritten_ += closers_.back();
    closers_.pop_back();
    needs_comma_ = true;
}

void JsonStream::discard() {
    if (has_written_) return;
    unwritten_.resize(1);
    closers_.clear();
    needs_comma_ = false;
}

void JsonStream::finish(const Json& members) {
    while (!closers_.empty()) close();
    add_members(members);
    out_ << unwritten_ << "}\n" << std::flush;
}

}  // namespace lockstow::cli
