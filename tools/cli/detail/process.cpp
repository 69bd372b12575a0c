#include <lockstow/cli/detail/process.hpp>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <io.h>
#include <shellapi.h>
#else
#include <unistd.h>
#endif

namespace lockstow::cli {

#ifdef _WIN32

namespace {

std::string in_code_page(UINT code_page, const wchar_t* wide) {
    const int size = WideCharToMultiByte(code_page, 0, wide, -1, nullptr, 0, nullptr, nullptr);
    std::vector<char> text(static_cast<std::size_t>(size) + 1);
    WideCharToMultiByte(code_page, 0, wide, -1, text.data(), size, nullptr, nullptr);
    return text.data();
}

}  // namespace

std::vector<std::string> utf8_arguments(int argc, const char* const* argv) {
    std::vector<std::string> arguments(argv, argv + argc);
    int left = 0;
    wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &left);
    // From the end, since a game may have taken arguments of its own from the front.
    for (auto argument = arguments.rbegin(); argument != arguments.rend() && left > 0; ++argument) {
        const wchar_t* const original = wide[--left];
        if (*argument == in_code_page(CP_ACP, original)) *argument = in_code_page(CP_UTF8, original);
    }
    LocalFree(wide);
    return arguments;
}

bool errors_go_to_a_terminal() { return _isatty(2) != 0; }

unsigned Utf8Console::exchange_code_page(unsigned code_page) {
    const unsigned earlier = GetConsoleOutputCP();
    SetConsoleOutputCP(code_page);
    return earlier;
}

#else

std::vector<std::string> utf8_arguments(int argc, const char* const* argv) { return {argv, argv + argc}; }

bool errors_go_to_a_terminal() { return isatty(STDERR_FILENO) != 0; }

unsigned Utf8Console::exchange_code_page(unsigned code_page) { return code_page; }

#endif

}  // namespace lockstow::cli
