#include <lockstow/cli/net/detail/terminal/curses/screen.hpp>
#include <lockstow/net/notices.hpp>

#include <algorithm>
#include <clocale>

// Its macros take names such as `erase`, `move` and `timeout`.
#define NCURSES_NOMACROS
#include <curses.h>

namespace lockstow::cli::net {

struct Screen::Curses {
    SCREEN* terminal = nullptr;
};

Result<std::unique_ptr<Screen>> Screen::open() {
    std::setlocale(LC_CTYPE, "");
    SCREEN* const terminal = newterm(nullptr, stdout, stdin);
    if (terminal == nullptr)
        return Error{"this terminal is not known: check TERM, or pass --json", ErrorCode::unsupported};
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(10);
    return std::unique_ptr<Screen>(new Screen(std::make_unique<Curses>(Curses{terminal})));
}

Screen::Screen(std::unique_ptr<Curses> curses) : curses_(std::move(curses)) {}

Screen::~Screen() {
    endwin();
    delscreen(curses_->terminal);
}

std::vector<std::string> Screen::keys() {
    std::vector<std::string> names;
    for (int key = getch(); key != ERR; key = getch()) {
        switch (key) {
            case KEY_UP: names.emplace_back("up"); break;
            case KEY_DOWN: names.emplace_back("down"); break;
            case KEY_LEFT: names.emplace_back("left"); break;
            case KEY_RIGHT: names.emplace_back("right"); break;
            case '\n': names.emplace_back("enter"); break;
            case '\t': names.emplace_back("tab"); break;
            case ' ': names.emplace_back("space"); break;
            default:
                if (key > ' ' && key < 0x7F) names.emplace_back(1, static_cast<char>(key));
        }
    }
    return names;
}

int Screen::width() const { return COLS; }
int Screen::height() const { return LINES; }
void Screen::wipe() { erase(); }
void Screen::present() { refresh(); }

void Screen::write(int row, int column, int columns, const std::string& text, Look look) {
    constexpr std::array<attr_t, 4> attributes{A_NORMAL, A_BOLD, A_DIM, A_REVERSE};
    attr_set(attributes[static_cast<std::size_t>(look)], 0, nullptr);
    mvaddnstr(row, column, printable(text).c_str(), std::max(0, std::min(columns, COLS - column)));
}

}  // namespace lockstow::cli::net
