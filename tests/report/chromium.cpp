#include "chromium.hpp"

#include <boost/test/unit_test.hpp>

#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <filesystem>
#include <map>

namespace lockstow::testing {

using cli::Json;

Chromium& Chromium::shared() {
    static Chromium browser;
    return browser;
}

Chromium::Chromium() {
    std::filesystem::remove_all(LOCKSTOW_SCRATCH_DIR "-profile");
    std::array<int, 2> commands{};
    std::array<int, 2> answers{};
    BOOST_REQUIRE(pipe(commands.data()) == 0 && pipe(answers.data()) == 0);
    // Chromium reads from descriptor 3 and writes to 4.
    const std::string command =
        "cd / && exec '" LOCKSTOW_CHROMIUM
        "' --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --remote-debugging-pipe '--user-data-dir=" LOCKSTOW_SCRATCH_DIR
        "-profile' " +
        std::string(geteuid() == 0 ? "--no-sandbox " : "") + "3<&0 4>&1 >'" LOCKSTOW_SCRATCH_DIR ".log' 2>&1";
    to_browser_ = commands[1];
    from_browser_ = answers[0];
    process_ = fork();
    if (process_ == 0) {
        dup2(commands[0], STDIN_FILENO);
        dup2(answers[1], STDOUT_FILENO);
        for (const int end : {commands[0], commands[1], answers[0], answers[1]}) close(end);
        execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
        _exit(1);
    }
    close(commands[0]);
    close(answers[1]);
    BOOST_REQUIRE(process_ > 0);

    const Json tab = call("Target.createTarget", Json::object().set("url", "about:blank"));
    const Json session =
        call("Target.attachToTarget", Json::object().set("targetId", tab["targetId"]).set("flatten", true));
    session_ = std::get<std::string>(session["sessionId"].value());
    call("Page.enable");
    call("Runtime.enable");
    call("Emulation.setFocusEmulationEnabled", Json::object().set("enabled", true));
}

// Chromium ends when its pipe does.
Chromium::~Chromium() {
    close(to_browser_);
    close(from_browser_);
    waitpid(process_, nullptr, 0);
}

void Chromium::send(const std::string& method, Json parameters) {
    Json message = Json::object().set("id", ++last_id_).set("method", method).set("params", std::move(parameters));
    if (!session_.empty()) message.set("sessionId", session_);
    const std::string text = message.dump() + '\0';
    BOOST_REQUIRE(write(to_browser_, text.data(), text.size()) == static_cast<ssize_t>(text.size()));
}

Json Chromium::receive() {
    while (unread_.find('\0') == std::string::npos) {
        std::array<char, 65536> buffer{};
        const ssize_t size = read(from_browser_, buffer.data(), buffer.size());
        BOOST_TEST_REQUIRE(size > 0, "Chromium has ended; see " LOCKSTOW_SCRATCH_DIR ".log");
        unread_.append(buffer.data(), static_cast<std::size_t>(size));
    }
    const std::string text = unread_.substr(0, unread_.find('\0'));
    unread_.erase(0, text.size() + 1);
    Json message = Json::parse(text).value_or(Json());
    const std::string method = message["method"].dump();
    if (method == R"("Runtime.exceptionThrown")") BOOST_ERROR(text);
    if (method == R"("Page.loadEventFired")") loaded_ = true;
    return message;
}

Json Chromium::call(const std::string& method, Json parameters) {
    send(method, std::move(parameters));
    Json answer;
    while (answer["id"].dump() != std::to_string(last_id_)) answer = receive();
    BOOST_TEST_REQUIRE(answer["error"].dump() == "null");
    return answer["result"];
}

void Chromium::open(const std::string& address) {
    loaded_ = false;
    call("Page.navigate", Json::object().set("url", address));
    while (!loaded_) receive();
    call("Page.resetNavigationHistory");
}

std::string Chromium::evaluate(const std::string& expression) {
    const std::string script = "(async () => (" + expression + "))().then(String, String)";
    const Json answer = call("Runtime.evaluate", Json::object().set("expression", script).set("awaitPromise", true));
    BOOST_TEST_REQUIRE(answer["exceptionDetails"].dump() == "null");
    return std::get<std::string>(answer["result"]["value"].value());
}

void Chromium::resize(int width, int height) {
    call("Emulation.setDeviceMetricsOverride",
         Json::object().set("width", width).set("height", height).set("deviceScaleFactor", 1).set("mobile", false));
}

void Chromium::press(const std::string& key, bool shift) {
    const std::map<std::string, int> codes{{"Tab", 9},        {"Enter", 13},      {"Escape", 27},
                                           {"ArrowLeft", 37}, {"ArrowRight", 39}, {"ArrowDown", 40}};
    for (const char* const type : {"keyDown", "keyUp"}) {
        Json event = Json::object().set("type", type).set("key", key).set("modifiers", shift ? 8 : 0);
        if (codes.contains(key)) event.set("windowsVirtualKeyCode", codes.at(key));
        if (key.size() == 1 || key == "Enter") event.set("text", key == "Enter" ? "\r" : key);
        call("Input.dispatchKeyEvent", std::move(event));
    }
}

}  // namespace lockstow::testing
