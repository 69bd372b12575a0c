#pragma once

#include <lockstow/cli/main.hpp>
#include <lockstow/scenario/rules_game.hpp>

#include <boost/test/unit_test.hpp>

#include <filesystem>
#include <sstream>

#include "chromium.hpp"

namespace lockstow::testing {

/// Works in an empty folder, where it runs command lines and opens their page.html in headless Chromium.
class Browser {
public:
    /// A JavaScript expression, and what it must give as a string.
    using Checks = std::vector<std::pair<std::string, std::string>>;

    Browser() {
        std::filesystem::remove_all(LOCKSTOW_SCRATCH_DIR);
        std::filesystem::create_directories(LOCKSTOW_SCRATCH_DIR);
        std::filesystem::current_path(LOCKSTOW_SCRATCH_DIR);
        chromium.resize(1280, 800);
    }
    ~Browser() { std::filesystem::current_path(".."); }

    static void write(const std::string& path, const std::string& text) {
        BOOST_REQUIRE(replace_file(path, as_bytes(text)));
    }

    /// All that `program` prints, once it has ended with `status`.
    std::string run(const std::vector<std::string>& arguments, int status = 0) const {
        std::ostringstream out;
        BOOST_TEST_REQUIRE(cli::run(program, arguments, out, out) == status, out.str());
        return out.str();
    }

    /// Records a scenario that uses the expedition's content, and writes its page.
    void report_expedition(const std::string& statements) const {
        write("match.scn", std::string("content \"") + expedition + "\"\n" + statements);
        run({"run", "match.scn", "--record", "a.lsr"});
        run({"report", "a.lsr", "-o", "page.html"});
    }

    /// Opens the page afresh, and evaluates the checks in order.
    void look(const Checks& checks, const std::string& fragment = "") const {
        static int visits = 0;
        chromium.open("file://" LOCKSTOW_SCRATCH_DIR "/page.html?" + std::to_string(++visits) + "#" + fragment);
        BOOST_TEST_REQUIRE(chromium.evaluate(probe) == "true");
        check(checks);
    }

    void check(const Checks& checks) const {
        for (const auto& [expression, expected] : checks) {
            const std::string answer = chromium.evaluate(expression);
            BOOST_TEST_INFO(expression);
            BOOST_TEST(answer == expected);
        }
    }

    static constexpr const char* expedition = LOCKSTOW_SOURCE_DIR "/tests/scenarios/expedition/content.toml";

    cli::Program program = cli::program_for<RulesGame>();
    Chromium& chromium = Chromium::shared();

private:
    /// What the checks can call.
    static constexpr const char* probe = R"js(Object.assign(window, {
        all: selector => [...document.querySelectorAll(selector)],
        one: selector => document.querySelector(selector),
        texts: selector => all(selector).map(node => node.textContent).join('|'),
        click: (selector, text = '') => all(selector).find(node => node.textContent.includes(text)).click(),
        enter(selector, value) {
            one(selector).value = value;
            for (const type of ['input', 'change']) one(selector).dispatchEvent(new Event(type));
        },
        async address() {
            while (addressIsBehind) await new Promise(setTimeout);
            return decodeURIComponent(location.hash);
        },
        travel: steps => new Promise(done => {
            addEventListener('popstate', done, {once: true});
            history.go(steps);
        }),
        /** Whether anything is drawn in the colour of that name. */
        painted(selector, name) {
            const canvas = one(selector);
            const pen = canvas.getContext('2d');
            pen.fillStyle = getComputedStyle(canvas).getPropertyValue(name);
            const wanted = parseInt(pen.fillStyle.slice(1) + 'ff', 16);
            const pixels = new DataView(pen.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
            return Array.from({length: pixels.byteLength / 4}).some((_, i) => pixels.getUint32(4 * i) === wanted);
        },
        /** Whether the middle of an element's first line can be seen now. */
        inSight(node) {
            const box = node.getClientRects()[0];
            const top = document.elementFromPoint(box.left + box.width / 2, box.top + Math.min(box.height / 2, 8));
            return node.contains(top);
        },
    }) && document.body.matches('.ready'))js";
};

}  // namespace lockstow::testing
