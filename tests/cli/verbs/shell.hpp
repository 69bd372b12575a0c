#pragma once

#include <lockstow/cli/detail/other_build.hpp>
#include <lockstow/cli/main.hpp>
#include <lockstow/scenario/rules_game.hpp>

#include <boost/test/unit_test.hpp>

#include <sstream>

#include "replay/orchard.hpp"

namespace lockstow::test {

/// A command line, run in this process, with a folder of its own.
struct Shell {
    struct Ran {
        int status = 0;
        std::string out;
        std::string errors;

        /// A key of the JSON output, as JSON text.
        std::string operator[](std::string_view key) const { return cli::Json::parse(out).value()[key].dump(); }
    };

    Ran run(const std::vector<std::string>& arguments, int expected_status) const {
        std::ostringstream out;
        std::ostringstream errors;
        Ran ran{cli::run(program, arguments, out, errors), out.str(), errors.str()};
        BOOST_TEST(ran.status == expected_status, arguments.front() << ": " << ran.status << "\n"
                                                                    << ran.out << ran.errors);
        return ran;
    }
    void become(const Build& build) { program = cli::standard_program(orchard(build).factory); }
    [[nodiscard]] std::string write(const std::string& name, ByteSpan bytes) const {
        BOOST_REQUIRE(!!replace_file(folder.file(name), bytes));
        return folder.file(name);
    }

    cli::TemporaryFolder folder = must(cli::TemporaryFolder::create());
    cli::Program program = cli::program_for<RulesGame>();
    std::string armoury = LOCKSTOW_SOURCE_DIR "/tests/scenarios/armoury.toml";
};

}  // namespace lockstow::test
