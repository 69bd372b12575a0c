#pragma once

#include <lockstow/cli/main.hpp>
#include <lockstow/scenario/rules_game.hpp>

#include <boost/test/unit_test.hpp>

#include <sstream>

#include "scratch_folder.hpp"

namespace lockstow::test {

inline constexpr const char* armoury_path = LOCKSTOW_SOURCE_DIR "/tests/scenarios/armoury.toml";

inline bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

inline std::string replaced(std::string text, std::string_view old, std::string_view with) {
    BOOST_REQUIRE(has(text, old));
    return text.replace(text.find(old), old.size(), with);
}

/// The stock command line, and a folder that lasts for one test.
class Workbench : public ScratchFolder {
public:
    struct Run {
        int status = 0;
        std::string text;  ///< standard output, then standard error

        [[nodiscard]] cli::Json json() const { return cli::Json::parse(text).value_or(cli::Json()); }
        /// One key of the JSON output, as JSON text.
        std::string operator[](std::string_view key) const { return json()[key].dump(); }
    };

    Workbench() { write("armoury.toml", *read_whole_file(armoury_path)); }

    [[nodiscard]] bool exists(const std::string& name) const { return std::filesystem::exists(path_of(path(name))); }
    std::string write(const std::string& name, const std::string& text) const {
        BOOST_REQUIRE(replace_file(path(name), as_bytes(text)));
        return path(name);
    }
    /// Writes a scenario that uses the armoury.
    std::string scenario(const std::string& name, const std::string& lines) const {
        return write(name, "content \"armoury.toml\"\n" + lines);
    }

    /// Fails the test unless the exit status is `status`.
    Run run(int status, const std::vector<std::string>& arguments) const {
        std::ostringstream out;
        std::ostringstream errors;
        const int actual = cli::run(program_, arguments, out, errors);
        BOOST_REQUIRE_MESSAGE(actual == status,
                              arguments[0] << " gave " << actual << ": " << out.str() << errors.str());
        return {actual, out.str() + (cli::Json::parse(out.str()) ? "" : errors.str())};
    }

    /// Each frame's hash of the rules.
    static std::vector<Hash> rules_hashes(const std::string& recording) {
        const Replay replay = *Replay::open(recording);
        std::vector<Hash> hashes;
        FrameReader reader(replay);
        while (const RecordedFrame* frame = reader.next()) {
            const bool rules_alone = replay.header().game.id == RulesGame::id;
            hashes.push_back(rules_alone ? frame->hash
                                         : frame->track_hash.value_or(hashes.empty() ? 0 : hashes.back()));
        }
        return hashes;
    }

private:
    cli::Program program_ = cli::program_for<RulesGame>();
};

}  // namespace lockstow::test
