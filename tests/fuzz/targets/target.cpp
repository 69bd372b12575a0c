#include "target.hpp"

#include <lockstow/sim/core/detail/files/paths.hpp>
#include <lockstow/sim/core/detail/files/read_file.hpp>
#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>

#include <algorithm>
#include <stdexcept>

namespace lockstow::fuzz {

Target::Target(std::string_view name, Run run_input, Seeds make_seeds) : run(run_input), seeds(make_seeds) {
    all_targets()[name] = this;
}

std::map<std::string_view, const Target*>& all_targets() {
    static std::map<std::string_view, const Target*> targets;
    return targets;
}

void require(bool holds, std::string_view what) {
    if (!holds) throw std::logic_error("expected that " + std::string(what));
}

void must(const Status& status, std::string_view what) {
    if (!status) require(false, std::string(what) + ", but: " + status.error().message);
}

std::vector<ByteSpan> parts_of(ByteSpan input) {
    std::vector<ByteSpan> parts;
    for (std::string_view rest = as_text(input); !rest.empty();) {
        parts.push_back(as_bytes(rest.substr(0, rest.find(part_end))));
        rest.remove_prefix(std::min(rest.size(), parts.back().size() + part_end.size()));
    }
    return parts;
}

Bytes sealed_if_snapshot(ByteSpan bytes) {
    Bytes sealed = to_bytes(bytes);
    ByteReader in(bytes);
    const auto header = in.raw<detail::SnapshotHeader>();
    if (in.ok() && header.signature == detail::SnapshotHeader::expected_signature)
        detail::close_snapshot(header, sealed);
    return sealed;
}

std::filesystem::path in_source(std::string_view path) { return std::filesystem::path(LOCKSTOW_SOURCE_DIR) / path; }

std::string contents_of(const std::filesystem::path& file) { return *read_whole_file(utf8_of(file)); }

Bytes frozen_file(std::string_view name) { return to_bytes(as_bytes(contents_of(in_source("tests/formats") / name))); }

std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder, std::string_view extension) {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.path().extension() == extension) files.push_back(entry.path());
    }
    std::sort(files.begin(), files.end());
    return files;
}

}  // namespace lockstow::fuzz
