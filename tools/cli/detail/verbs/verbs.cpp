#include <lockstow/cli/detail/verbs/verbs.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <fmt/format.h>

#include <filesystem>

namespace lockstow::cli {

Option verbs::replay_argument(std::string name, std::string help) {
    return Option::text(std::move(name), "FILE", std::move(help));
}

Option verbs::content_option() {
    return Option::text("--content", "FILE", "Content to use in place of the recording's");
}

Option verbs::frame_option(std::string name, std::string help) {
    return Option::number(std::move(name), std::move(help), 0, UINT32_MAX - 1);
}

Result<PlayOptions> verbs::play_options(const Call& call, const Replay& replay) {
    const Result<std::optional<std::string>> content = call.file_text("--content");
    if (!content) return content.error();
    const Engine& engine = call.program().engine;
    if (const std::optional<std::string>& text = *content;
        text && (engine.game_id == replay.header().game.id || engine.plays(replay))) {
        MatchSetup setup = replay.header().setup;
        setup.content = *text;
        if (const auto game = engine.factory(setup); !game) return call.about_content(game.error());
    }
    return PlayOptions{*content};
}

void verbs::work_on_files(const Call& call, const std::vector<std::string>& paths,
                          const std::function<void(std::size_t index, std::size_t jobs)>& work) {
    const auto jobs = call.number<std::size_t>("--jobs");
    std::vector<std::uint64_t> sizes;
    std::uint64_t total = 0;
    for (const std::string& path : paths) {
        std::error_code error;
        const std::uint64_t size = std::filesystem::file_size(path_of(path), error);
        total += sizes.emplace_back(error ? 1 : size + 1);
    }
    run_jobs(paths.size(), jobs, [&](std::size_t index) {
        const auto share = static_cast<std::size_t>((jobs * sizes[index] + total - 1) / total);
        work(index, call.program().splits_recordings ? share : 1);
    });
}

std::string verbs::counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace lockstow::cli
