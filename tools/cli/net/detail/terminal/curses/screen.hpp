#pragma once

#include <lockstow/sim/core/result.hpp>

#include <cstdint>
#include <memory>
#include <vector>

namespace lockstow::cli::net {

enum class Look : std::uint8_t { plain, bold, dim, selected };

/// The terminal, through curses, for as long as it lives.
class Screen {
public:
    static Result<std::unique_ptr<Screen>> open();
    ~Screen();
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;

    /// The keys pressed since the last call, by name: `a`, `1`, `up`, `enter`, `space`.
    std::vector<std::string> keys();

    [[nodiscard]] int width() const;
    [[nodiscard]] int height() const;
    void wipe();
    /// Text that does not fit in `columns` is cut off.
    void write(int row, int column, int columns, const std::string& text, Look look = Look::plain);
    void present();

private:
    struct Curses;

    explicit Screen(std::unique_ptr<Curses> curses);

    std::unique_ptr<Curses> curses_;
};

}  // namespace lockstow::cli::net
