#include "watch.hpp"

#include "drawing.hpp"

#include <lockstow/sim/core/step_clock.hpp>

namespace duel {

namespace {

/// Where a control takes the viewer from frame `at`, which may be past either end.
std::optional<std::int64_t> sought(Menu choice, std::int64_t at) {
    switch (choice) {
        case Menu::back: return at - 120;
        case Menu::forward: return at + 120;
        case Menu::step_back: return at - 1;
        case Menu::step_forward: return at + 1;
        case Menu::first: return 0;
        case Menu::last: return UINT32_MAX;
        default: return std::nullopt;
    }
}

}  // namespace

Status watch(const cli::Call& call, const std::string& path) {
    const Result<Replay> replay = Replay::open(path);
    if (!replay) return replay.error();
    Result<Playback> playback = Playback::open(*replay, Engine{factory_of<Duel>()});
    if (!playback) return playback.error();
    const Result<std::unique_ptr<Window>> opened = Window::open();
    if (!opened) return opened.error();
    Window& window = **opened;

    const std::uint32_t frames = replay->frames();
    call.print("watching " + std::to_string(frames) + " frames\n");
    Stage stage;
    StepClock clock;
    std::uint32_t at = 0;
    bool paused = false;
    const auto go_to = [&](std::int64_t frame) {
        at = static_cast<std::uint32_t>(std::clamp<std::int64_t>(frame, 0, frames));
        return playback->seek(replay->first_frame() + at);
    };
    for (std::chrono::microseconds before = steady_time();; window.present()) {
        for (const Menu choice : window.poll().menu) {
            if (choice == Menu::quit) return {};
            if (choice == Menu::confirm) paused = !paused;
            const std::optional<std::int64_t> frame = sought(choice, at);
            if (!frame) continue;
            paused |= choice == Menu::step_back || choice == Menu::step_forward;
            if (Status moved = go_to(*frame); !moved) return moved;
            call.print("frame " + std::to_string(at) + ": " + hash_to_string(playback->game().store().hash()) + "\n");
        }
        const std::chrono::microseconds now = steady_time();
        const std::uint32_t due = clock.advance(now - std::exchange(before, now));
        const bool still = paused || at == frames;
        if (Status moved = still ? Status() : go_to(at + due); !moved) return moved;

        draw_backdrop(window);
        stage.draw(window, static_cast<const Duel&>(playback->game()), still ? Fixed::from_int(1) : clock.progress());
        draw_replay_bar(window, at, frames, paused);
    }
}

}  // namespace duel
