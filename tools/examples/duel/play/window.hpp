#pragma once

#include "../duel.hpp"

#include <chrono>

struct SDL_Window;
struct SDL_Renderer;

// All that the duel asks of SDL: rectangles, the keyboard and gamepads.

namespace duel {

/// 0xRRGGBB.
using Colour = std::uint32_t;

/// The controls outside the fight.
enum class Menu : std::uint8_t { quit, confirm, side, greet, back, forward, step_back, step_forward, first, last };

struct Controls {
    Pad held;
    Pad pressed;  ///< since the last `poll`, however briefly
    std::vector<Menu> menu;

    [[nodiscard]] bool has(Menu choice) const { return std::find(menu.begin(), menu.end(), choice) != menu.end(); }
};

class Window {
public:
    /// The picture has this size, whatever the window's.
    static constexpr float width = 960;
    static constexpr float height = 540;

    static Result<std::unique_ptr<Window>> open();
    Window() = default;
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    Controls poll();
    void fill(float x, float y, float across, float down, Colour colour);
    /// Shows what has been drawn, waits for the display, and clears the picture.
    void present();

private:
    SDL_Window* window_ = nullptr;
    SDL_Renderer* renderer_ = nullptr;
    std::chrono::microseconds presented_{};
};

std::chrono::microseconds steady_time();

}  // namespace duel
