#pragma once

#include <lockstow/cli/main.hpp>
#include <lockstow/scenario/rules_game.hpp>

#include <boost/test/unit_test.hpp>

#include <unistd.h>
#include <cstdlib>
#include <filesystem>
#include <sstream>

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

    /// Opens the page, and evaluates the checks in order.
    static void look(const Checks& checks, const std::string& fragment = "") {
        std::vector<std::string> expressions;
        for (const auto& check : checks) expressions.push_back(check.first);
        const cli::Json answers = evaluate(expressions, fragment);
        for (std::size_t i = 0; i < checks.size(); ++i) {
            BOOST_TEST_INFO(checks[i].first);
            BOOST_TEST(std::get<std::string>(answers.elements()[i].value()) == checks[i].second);
        }
    }

    /// Opens the page, and gives a list of what each expression comes to, as a string.
    static cli::Json evaluate(const std::vector<std::string>& expressions, const std::string& fragment = "") {
        std::string script = std::string(probe) + "finish([";
        for (const std::string& expression : expressions) script += "() => (" + expression + "),";
        write("probe.html", *read_whole_file("page.html") + "<script>" + script + "]);</script>");

        const std::string command =
            "'" LOCKSTOW_CHROMIUM
            "' --headless --disable-gpu --disable-quic --no-first-run "
            "--disable-background-networking --disable-component-update --disable-sync --user-data-dir=profile " +
            std::string(geteuid() == 0 ? "--no-sandbox " : "") + "--dump-dom \"file://$(pwd -P)/probe.html#" +
            fragment + "\" >dom.txt 2>log.txt";
        const int status = std::system(command.c_str());
        BOOST_TEST_REQUIRE(status == 0, *read_whole_file("log.txt"));

        const std::string dom = *read_whole_file("dom.txt");
        const auto answers = cli::Json::parse(dom.substr(dom.find('['), dom.rfind(']') + 1 - dom.find('[')));
        BOOST_REQUIRE(answers && answers->elements().size() == expressions.size());
        return *answers;
    }

    cli::Program program = cli::program_for<RulesGame>();

private:
    static constexpr std::string_view probe = R"js(
        const all = selector => [...document.querySelectorAll(selector)];
        const texts = selector => all(selector).map(node => node.textContent).join('|');
        const click = selector => all(selector)[0].click();
        const enter = (selector, value) => {
            all(selector)[0].value = value;
            for (const type of ['input', 'change']) all(selector)[0].dispatchEvent(new Event(type));
        };
        const answer = check => { try { return String(check()); } catch (error) { return String(error); } };
        const finish = checks => document.documentElement.textContent = JSON.stringify(checks.map(answer))
            .replace(/[<>&]/g, sign => '\\u00' + sign.charCodeAt(0).toString(16));
    )js";
};

}  // namespace lockstow::testing
