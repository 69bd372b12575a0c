#include <lockstow/cli/net/detail/udp/secrets.hpp>

#include <cstdlib>

namespace lockstow::cli::net {

Option Secret::file() const {
    return Option::text(file_option, "FILE", std::string("Read ") + option + " from this file; or set " + variable);
}

Result<std::optional<std::string>> Secret::text(const Call& call) const {
    if (call.has(option) && call.has(file_option))
        return Error{std::string("give only one of ") + option + " and " + file_option, ErrorCode::bad_argument};
    if (call.has(file_option)) return call.file_text(file_option);
    std::optional<std::string> given;
    // An invitation may have been typed with spaces.
    for (const std::string& word : call.texts(option)) given = given ? *given + " " + word : word;
    if (const char* const value = std::getenv(variable); !given && value != nullptr) given = value;
    return given;
}

Result<std::optional<MatchKey>> Secret::key(const Call& call) const {
    const Result<std::optional<std::string>> given = text(call);
    if (!given) return given.error();
    if (!*given) return std::nullopt;
    const Result<MatchKey> parsed = MatchKey::parse(**given);
    if (!parsed) return parsed.error().in(call.has(option) ? option : call.has(file_option) ? file_option : variable);
    return *parsed;
}

}  // namespace lockstow::cli::net
