#include <lockstow/cli/main.hpp>
#include <lockstow/cli/verb.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <chrono>
#include <filesystem>
#include <mutex>
#include <ostream>
#include <thread>

namespace lockstow::cli {

namespace {

std::optional<std::uint64_t> parse_digits(std::string_view text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

class ProgressLine {
public:
    ProgressLine(std::ostream& terminal, std::string label) : terminal_(terminal), label_(std::move(label)) {}
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() {
        if (width_ != 0) terminal_ << '\r' << std::string(width_, ' ') << '\r' << std::flush;
    }

    void show(std::uint64_t done, std::uint64_t total) {
        const std::uint64_t percent = std::min<std::uint64_t>(done * 100 / std::max<std::uint64_t>(total, 1), 100);
        if (shown_.load(std::memory_order_relaxed) == percent || Clock::now() < next_.load()) return;
        const std::lock_guard lock(mutex_);
        shown_ = percent;
        next_ = Clock::now() + interval;
        const std::string line = fmt::format("{} {:3}%", label_, percent);
        width_ = line.size();
        terminal_ << '\r' << line << std::flush;
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds interval{200};

    std::ostream& terminal_;
    std::string label_;
    std::mutex mutex_;
    std::atomic<std::uint64_t> shown_ = UINT64_MAX;
    std::atomic<Clock::time_point> next_ = Clock::now() + interval;
    std::size_t width_ = 0;
};

}  // namespace

Option Option::flag(std::string name, std::string help) { return {std::move(name), std::move(help), Kind::flag}; }

Option Option::text(std::string name, std::string placeholder, std::string help) {
    return {std::move(name), std::move(help), Kind::text, std::move(placeholder)};
}

Option Option::number(std::string name, std::string help, std::uint64_t min, std::uint64_t max) {
    return {std::move(name), std::move(help), Kind::number, "N", {}, min, max};
}

Option Option::decimal(std::string name, std::string help, std::uint64_t min, std::uint64_t max) {
    return {std::move(name), std::move(help), Kind::decimal, "X", {}, min, max};
}

Option Option::choice(std::string name, std::string help, std::vector<std::string> choices) {
    std::string placeholder;
    for (const std::string& choice : choices) placeholder += (placeholder.empty() ? "" : "|") + choice;
    return {std::move(name), std::move(help), Kind::choice, std::move(placeholder), {}, 0, 0, std::move(choices)};
}

Option Option::required() && {
    is_required = true;
    return std::move(*this);
}

Option Option::repeated() && {
    is_repeated = true;
    return std::move(*this);
}

Option Option::by_default(std::string value) && {
    default_value = std::move(value);
    return std::move(*this);
}

Status Option::check(const std::string& value) const {
    if (kind == Kind::number) {
        if (const auto number = parse_digits(value); number && *number >= min && *number <= max) return {};
        return Error{fmt::format("\"{}\" is not a whole number from {} to {}", value, min, max),
                     ErrorCode::bad_argument};
    }
    if (kind == Kind::decimal) {
        const auto limit = [](std::uint64_t number) { return Fixed::from_int(static_cast<std::int64_t>(number)); };
        if (const auto number = parse_fixed(value); number && *number >= limit(min) && *number <= limit(max)) return {};
        return Error{fmt::format("\"{}\" is not a number from {} to {}", value, min, max), ErrorCode::bad_argument};
    }
    if (kind == Kind::choice && std::find(choices.begin(), choices.end(), value) == choices.end()) {
        return Error{fmt::format("\"{}\" is not one of {}", value, placeholder), ErrorCode::bad_argument};
    }
    return {};
}

Call::Call(const Program& program, Values values, std::ostream& out, JsonStream& json, std::ostream* terminal)
    : program_(program), values_(std::move(values)), out_(out), json_(json), terminal_(terminal) {}

const std::vector<std::string>& Call::texts(std::string_view name) const {
    static const std::vector<std::string> none;
    const auto found = values_.find(name);
    return found != values_.end() ? found->second : none;
}

const std::string& Call::text(std::string_view name) const {
    LOCKSTOW_ASSERT(has(name));
    return texts(name).back();
}

std::uint64_t Call::whole_number(std::string_view name) const { return parse_digits(text(name)).value_or(0); }

Fixed Call::decimal(std::string_view name) const { return parse_fixed(text(name)).value_or(Fixed{}); }

Result<std::optional<std::string>> Call::file_text(std::string_view name) const {
    if (!has(name)) return std::nullopt;
    const auto& read_content = program_.rules.read_content;
    Result<std::string> content =
        name == "--content" && read_content ? read_content(text(name)) : read_whole_file(text(name));
    if (!content) return content.error();
    return std::move(*content);
}

Error Call::about_content(const Error& error) const {
    if (!has("--content")) {
        // Only a game with the rules is sure to have a use for content.
        return program_.rules.read_content ? error.followed_by(" (no --content was given)") : error;
    }
    // A game gets the text alone, so its messages call it "content".
    constexpr std::string_view unnamed = "content:";
    if (!error.message.starts_with(unnamed)) return error.in(text("--content"));
    Error named;
    for (std::string_view rest = error.message; !rest.empty();) {
        const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
        rest.remove_prefix(line.size());
        if (line.starts_with(unnamed)) named.message += text("--content");
        named.message += line.substr(line.starts_with(unnamed) ? unnamed.size() - 1 : 0);
    }
    return named;
}

void Call::print(std::string_view text) const {
    if (!wants_json()) out_ << printable(text) << std::flush;
}

ProgressCallback Call::progress(std::string label) const {
    if (terminal_ == nullptr) return [](std::uint64_t /*done*/, std::uint64_t /*total*/) {};
    return [line = std::make_shared<ProgressLine>(*terminal_, std::move(label))](
               std::uint64_t done, std::uint64_t total) { line->show(done, total); };
}

Option jobs_option() {
    return Option::number("--jobs", "How many to work on at once; by default, the number of cores", 1, 1024)
        .by_default(std::to_string(std::clamp(std::thread::hardware_concurrency(), 1U, 1024U)));
}

std::string printable(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    for (const char character : text) {
        const auto byte = static_cast<std::uint8_t>(character);
        if ((byte < 0x20 && byte != '\n' && byte != '\t') || byte == 0x7F) {
            result += fmt::format("\\x{:02x}", byte);
        } else {
            result += character;
        }
    }
    return result;
}

Status check_not_an_input(const std::string& output, const std::vector<std::string>& inputs) {
    for (const std::string& input : inputs) {
        std::error_code ignored;
        if (std::filesystem::equivalent(path_of(output), path_of(input), ignored)) {
            return Error{"it is an input too, and would be lost; give the output another name", ErrorCode::bad_argument}
                .in(output);
        }
    }
    return {};
}

}  // namespace lockstow::cli
