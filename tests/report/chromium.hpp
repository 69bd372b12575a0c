#pragma once

#include <lockstow/cli/detail/json.hpp>

#include <sys/types.h>

namespace lockstow::testing {

/// Headless Chromium with one tab, driven through its DevTools protocol over a pair of pipes. An exception that the
/// page does not catch fails the test.
class Chromium {
public:
    /// Starting one takes seconds, so all the tests share it.
    static Chromium& shared();

    Chromium(const Chromium&) = delete;
    Chromium& operator=(const Chromium&) = delete;
    ~Chromium();

    void open(const std::string& address);
    /// What a JavaScript expression, or its promise, comes to as a string.
    std::string evaluate(const std::string& expression);
    void resize(int width, int height);
    /// Presses a letter or a named key, such as `Tab`, as a keyboard would.
    void press(const std::string& key, bool shift = false);

private:
    Chromium();

    void send(const std::string& method, cli::Json parameters);
    cli::Json receive();
    cli::Json call(const std::string& method, cli::Json parameters = cli::Json::object());

    pid_t process_ = 0;
    int to_browser_ = -1;
    int from_browser_ = -1;
    int last_id_ = 0;
    bool loaded_ = false;
    std::string session_;
    std::string unread_;
};

}  // namespace lockstow::testing
