#include <lockstow/scenario/detail/scenario.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::scenario {
namespace {

std::string_view trimmed(std::string_view line) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    return line.substr(0, line.find_last_not_of(" \t") + 1);
}

std::string_view take_line(std::string_view& file) {
    const std::string_view line = file.substr(0, file.find_first_of("\r\n"));
    file.remove_prefix(line.size());
    if (file.starts_with('\r')) file.remove_prefix(1);
    if (file.starts_with('\n')) file.remove_prefix(1);
    return line;
}

}  // namespace

Result<Scenario> Scenario::read(const std::string& path) {
    Result<std::string> file = text::read_text_file(path, max_scenario_bytes);
    if (!file) return file.error();
    return parse(std::move(*file), path);
}

Result<Scenario> Scenario::parse(std::string file, const std::string& path) {
    Scenario scenario{path, std::make_shared<const std::string>(std::move(file))};
    Result<std::string_view> rest = text::utf8_text(*scenario.source);
    if (!rest) return rest.error().in(path);
    for (std::uint32_t number = 1; !rest->empty(); ++number) {
        const std::string_view line = trimmed(take_line(*rest));
        if (line.empty() || line.starts_with('#')) continue;
        const auto error = [&](std::string cause) {
            return Error{std::move(cause), ErrorCode::bad_text}.in(scenario.place_of({number}));
        };
        if (line.size() > max_line_bytes) return error(fmt::format("longer than {} MiB", max_line_bytes >> 20U));

        const std::string_view first_word = line.substr(0, line.find_first_of(" \t#"));
        if (fold_case(first_word) != "case") {
            (scenario.cases.empty() ? scenario.preamble : scenario.cases.back().lines).push_back({number, line});
            continue;
        }
        const std::string_view name = trimmed(line.substr(0, line.find('#')).substr(first_word.size()));
        if (name.empty()) return error("a case needs a name");
        scenario.cases.push_back({std::string(name)});
    }
    if (scenario.cases.empty()) scenario.cases.push_back({path.substr(path.find_last_of("/\\") + 1)});
    return scenario;
}

std::string plain_case_name(std::string_view name) {
    std::string plain = fold_case(trimmed(name));
    std::replace(plain.begin(), plain.end(), '\t', ' ');
    plain.erase(std::unique(plain.begin(), plain.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
                plain.end());
    return plain;
}

std::string Failure::print() const {
    return fmt::format("{}: {}\n  expected: {}\n  actual:   {}\n", place, statement, expected, actual);
}

}  // namespace lockstow::scenario
