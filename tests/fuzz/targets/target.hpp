#pragma once

#include <lockstow/sim/core/bytes.hpp>
#include <lockstow/sim/core/result.hpp>

#include <filesystem>
#include <map>

namespace lockstow::fuzz {

/// One parser, with what must hold whatever it is given. Defining one adds it to `all_targets`.
struct Target {
    /// Gives whether the input was accepted, and throws `std::logic_error` if the product misbehaves.
    using Run = bool (*)(ByteSpan input);
    /// Gives inputs that are accepted.
    using Seeds = std::vector<Bytes> (*)();

    Target(std::string_view name, Run run_input, Seeds make_seeds);

    Run run;
    Seeds seeds;
};

std::map<std::string_view, const Target*>& all_targets();

void require(bool holds, std::string_view what);

/// For what cannot fail.
void must(const Status& status, std::string_view what);
template <class T>
T must(Result<T> result, std::string_view what) {
    if (!result) must(Status(result.error()), what);
    return *std::move(result);
}

/// For what may fail, but must then say why.
template <class Outcome>
bool accepted(const Outcome& outcome) {
    require(outcome || !outcome.error().message.empty(), "an error has a message");
    return static_cast<bool>(outcome);
}

/// Ends each part of an input. Unlike a length, it lets a part grow and shrink.
inline constexpr std::string_view part_end = "\xE5\x5E\xE5";
std::vector<ByteSpan> parts_of(ByteSpan input);
/// Bytes that begin like a snapshot get its size and checksum put right.
Bytes sealed_if_snapshot(ByteSpan bytes);

std::filesystem::path in_source(std::string_view path);
std::string contents_of(const std::filesystem::path& file);
/// A file of `tests/formats`.
Bytes frozen_file(std::string_view name);
/// At any depth, in order. `extension` has its dot.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder, std::string_view extension);

}  // namespace lockstow::fuzz
