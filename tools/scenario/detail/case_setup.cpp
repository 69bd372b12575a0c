#include <lockstow/scenario/detail/case_setup.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace lockstow::scenario {
namespace {

class SetupReader {
public:
    SetupReader(const Scenario& scenario, const RunOptions& options) : scenario_(scenario), options_(options) {
        setup_.audit_every = options.audit ? 1 : 0;
    }

    Status read(const Line& line) {
        constexpr auto statements = std::to_array<std::string_view>(
            {"format", "content", "set", "seed", "players", "cheats", "limit", "start", "audit"});
        const std::string keyword = fold_case(line.text.substr(0, line.text.find_first_of(" \t\"#")));
        if (std::find(statements.begin(), statements.end(), keyword) == statements.end()) {
            note_body(line);
            return {};
        }
        if (spawned_ || (start_ && !setup_.body.empty())) {
            return Error{fmt::format("{} must come before the first {}", keyword, spawned_ ? "spawn" : "command"),
                         ErrorCode::bad_text};
        }
        if (keyword == "set") {
            edits_.push_back({line.text.substr(keyword.size()), scenario_.path, line.number});
            return text::Tokens(line.text.substr(0, line.text.find('='))).rest().size() == 1
                       ? Error{"expected a line of TOML, such as set belt.plain.restore = false", ErrorCode::bad_text}
                       : Status{};
        }
        text::Tokens in(line.text);
        in.expect(keyword);
        read_setting(keyword, in, line);
        return in.finish();
    }

    Result<CaseSetup> finish() {
        if (!content_ && !start_)
            return Error{"no content is named; begin with content \"FILE.toml\"", ErrorCode::bad_text}.in(
                scenario_.path);
        if (start_ && !settings_place_.empty()) {
            return Error{"the state that start names has its own seed, players, cheats and limits", ErrorCode::bad_text}
                .in(settings_place_);
        }
        const ContentText first =
            content_ ? ContentText{*content_, content_path_, 1, true} : ContentText{start_->content, start_path_};
        edits_.insert(edits_.begin(), first);
        const ContentReport report = Content::check(edits_);
        for (const std::string& path : report.included) {
            if (const Status allowed = options_.check_input ? options_.check_input(path) : Status{}; !allowed)
                return allowed.error();
        }
        const Result<ContentPtr> content = report.result();
        if (!content) return content.error();
        setup_.stepper.content = *content;
        setup_.stepper.settings.players = players_.value_or(players_needed_);
        if (start_) setup_.stepper.snapshot = std::make_shared<const Bytes>(std::move(start_->snapshot));
        return std::move(setup_);
    }

private:
    void read_setting(std::string_view keyword, text::Tokens& in, const Line& line) {
        if (keyword == "format") return read_format(in);
        if (keyword == "content") return read_content(in);
        if (keyword == "start") return read_start(in, line);
        if (keyword == "audit") {
            setup_.audit_every = in.take("every") ? static_cast<std::uint32_t>(in.number("frames", 1, UINT32_MAX)) : 1;
            return;
        }
        settings_place_ = scenario_.place_of(line);
        WorldSettings& settings = setup_.stepper.settings;
        if (keyword == "seed") settings.seed = in.number("a seed", 0, UINT64_MAX);
        if (keyword == "players") players_ = static_cast<std::uint8_t>(in.number("a number", 1, max_players));
        if (keyword == "cheats")
            settings.cheats = in.one_of("choice", std::to_array<std::string_view>({"off", "on"})) == 1;
        if (keyword == "limit") read_limit(in);
    }

    static void read_format(text::Tokens& in) {
        const std::uint64_t format = in.number("a format", 1, UINT32_MAX);
        if (format <= scenario_format) return;
        in.fail(fmt::format("this is format {}, and this build reads up to format {}", format, scenario_format));
    }

    std::string read_path(text::Tokens& in) const {
        std::string path =
            generic_utf8_of(path_of(scenario_.path).parent_path() / path_of(in.word_or_quoted("a file")));
        if (const Status allowed = options_.check_input ? options_.check_input(path) : Status{}; !allowed) {
            in.fail(allowed.error().message);
        }
        return path;
    }

    void read_content(text::Tokens& in) {
        content_path_ = read_path(in);
        if (!in.finish()) return;
        Result<std::string> file = text::read_text_file(content_path_, max_content_bytes);
        if (!file) return in.fail(file.error().message);
        content_ = std::move(*file);
    }

    void read_start(text::Tokens& in, const Line& line) {
        start_path_ = read_path(in);
        std::optional<Frame> frame;
        if (in.take("at")) frame = Frame{static_cast<std::uint32_t>(in.number("a frame", 0, UINT32_MAX - 1))};
        if (!options_.read_start) in.fail("start needs a runner that can read recordings");
        if (!in.finish()) return;
        Result<StartState> state = options_.read_start(start_path_, frame);
        if (!state) return in.fail(state.error().message);
        start_ = std::move(*state);
        setup_.start_place = scenario_.place_of(line);
    }

    void read_limit(text::Tokens& in) {
        const auto limits = named_limits(setup_.stepper.settings.limits);
        std::vector<std::string_view> names;
        names.reserve(limits.size());
        for (const auto& limit : limits) names.push_back(limit.first);
        std::uint32_t& limit = *limits[in.one_of("limit", names)].second;
        limit = in.number("a number");
    }

    /// The world must be made before its commands can be parsed, so the players are counted from bare words.
    void note_body(const Line& line) {
        setup_.body.push_back(&line);
        if (spawned_ && (players_ || start_)) return;
        text::Tokens in(line.text);
        if (!in.take("&")) in.take("&&");
        if (in.take("by")) need_player(in.word("a player"));
        if (in.peek(1) == "owner") need_player(in.peek(2));
        if (!in.take("spawn")) return;
        spawned_ = true;
        for (std::size_t at = 2; at < in.rest().size(); ++at) {
            if (in.peek(at) == "player") need_player(in.peek(at + 1));
        }
    }

    void need_player(std::string_view number) {
        const std::uint64_t player = text::parse_whole(number).value_or(0);
        if (player < max_players) players_needed_ = std::max(players_needed_, static_cast<std::uint8_t>(player + 1));
    }

    const Scenario& scenario_;
    const RunOptions& options_;
    CaseSetup setup_;
    std::optional<std::string> content_;
    std::string content_path_;
    std::optional<StartState> start_;
    std::string start_path_;
    std::string settings_place_;
    std::vector<ContentText> edits_;
    std::optional<std::uint8_t> players_;
    std::uint8_t players_needed_ = 1;
    bool spawned_ = false;
};

}  // namespace

Result<CaseSetup> set_up_case(const Scenario& scenario, const Case& which, const RunOptions& options) {
    SetupReader reader(scenario, options);
    for (const std::vector<Line>* lines : {&scenario.preamble, &which.lines}) {
        for (const Line& line : *lines) {
            if (const Status read = reader.read(line); !read) return read.error().in(scenario.place_of(line));
        }
    }
    return reader.finish();
}

std::vector<std::pair<std::string_view, std::uint32_t*>> named_limits(WorldLimits& limits) {
    std::vector<std::pair<std::string_view, std::uint32_t*>> named;
    auto archive = [&](auto&&... fields) { (named.emplace_back(fields.name, &fields.value), ...); };
    limits.serialize(archive);
    return named;
}

}  // namespace lockstow::scenario
