#include "init.hpp"
#include <lockstow/cli/detail/other_build.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <filesystem>
#include <sstream>

namespace lockstow::cli {

namespace starter {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view content = R"(# What the game has. `lockstow check content.toml` finds mistakes.

[item.sword]
tags = ["slot.weapon"]
weight = 1.5
equip = { role = "weapon", places = ["right"], draw_frames = 10, stow_frames = 6, stats = { damage = 7.5 } }

[item.potion]
tags = ["slot.consumable"]
weight = 0.2
max_stack = 5
consumed_on_use = 1

[container.pack]
capacity = 12
max_weight = 40

# A slot takes the items that have its tag.
[belt.plain]
slots = ["slot.weapon", "slot.consumable"]
auto_populate = true

[actor.adventurer]
containers = ["pack"]
belt = "plain"
)";

constexpr std::string_view scenario =
    R"(# A test of the rules. `lockstow run first.scn --trace` shows each command's events.
# `lockstow run first.scn --record first.lsr` records its golden replay again.
content "content.toml"

case draw, stow and drink
spawn hero adventurer
hero give sword
hero give potion*3
expect hero belt = sword potion*3
expect hero drawn = sword

# Putting the sword away takes six frames.
hero press 0
hero press 1 -> refused busy
settle
expect hero drawn = -

hero press 1
expect hero count potion = 2
)";

constexpr std::array files{"content.toml", "first.scn", "first.lsr"};

Status write_files(const Program& program, const TemporaryFolder& folder) {
    const auto [content_file, scenario_file, golden_file] = files;
    if (Status written = replace_file(folder.file(content_file), as_bytes(content)); !written) return written;
    if (Status written = replace_file(folder.file(scenario_file), as_bytes(scenario)); !written) return written;
    std::ostringstream said;
    if (run(program, {"run", folder.file(scenario_file), "--record", folder.file(golden_file)}, said, said) == 0)
        return {};
    return Error{"cannot record the golden replay: " + said.str(), ErrorCode::io};
}

/// All of the files or none. `copy_file` refuses one that has appeared in the meantime.
Status copy_files(const TemporaryFolder& from, const fs::path& to) {
    std::error_code error;
    fs::create_directories(to, error);
    if (error) return file_error(utf8_of(to), "cannot make the folder", error);
    for (std::size_t done = 0; done < files.size(); ++done) {
        if (fs::copy_file(path_of(from.file(files[done])), to / files[done], error)) continue;
        const Error failure = file_error(utf8_of(to / files[done]), "cannot write", error);
        if (error != std::errc::file_exists) ++done;
        while (done != 0) fs::remove(to / files[--done], error);
        return failure;
    }
    return {};
}

Result<Report> run_init(const Call& call) {
    const fs::path folder = path_of(call.text("DIR"));
    if (folder.empty()) return Error{"DIR is empty; use . for this folder", ErrorCode::bad_argument};
    Report report;
    Json written = Json::list();
    for (const char* name : files) {
        const std::string path = generic_utf8_of(folder / name);
        std::error_code ignored;
        if (fs::exists(fs::symlink_status(folder / name, ignored)))
            return Error{"exists already, so nothing was written", ErrorCode::already_exists}.in(path);
        report.text += "wrote " + path + '\n';
        written.add(path);
    }
    const Result<TemporaryFolder> staging = TemporaryFolder::create();
    if (!staging) return staging.error();
    if (Status made = write_files(call.program(), *staging); !made) return made.error();
    if (Status copied = copy_files(*staging, folder); !copied) return copied.error();
    report.text += "In that folder, `" + call.program().name + " test .` runs the scenario and the golden replay.\n";
    report.json.set("files", std::move(written));
    return report;
}

}  // namespace
}  // namespace starter

void add_init_verb(Program& program) {
    program.verbs.push_back({"init",
                             "Write starter content, a scenario and a golden replay",
                             "init my_game",
                             {Option::text("DIR", "DIR", "The folder; no file in it is overwritten").required()},
                             starter::run_init});
}

}  // namespace lockstow::cli
