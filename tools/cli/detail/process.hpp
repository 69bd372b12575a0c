#pragma once

#include <string>
#include <vector>

// What a command line needs from the operating system.
namespace lockstow::cli {

/// The arguments of `main` as UTF-8. Windows gives them in the user's code page, which loses letters, so there each is
/// taken from the process's own command line instead. One that the program made up itself is left as it is.
std::vector<std::string> utf8_arguments(int argc, const char* const* argv);

bool errors_go_to_a_terminal();

/// While it lives, a Windows console shows what is printed as UTF-8.
class Utf8Console {
public:
    Utf8Console() : earlier_code_page_(exchange_code_page(utf8_code_page)) {}
    Utf8Console(const Utf8Console&) = delete;
    Utf8Console& operator=(const Utf8Console&) = delete;
    ~Utf8Console() { exchange_code_page(earlier_code_page_); }

private:
    static constexpr unsigned utf8_code_page = 65001;
    static unsigned exchange_code_page(unsigned code_page);

    unsigned earlier_code_page_;
};

}  // namespace lockstow::cli
