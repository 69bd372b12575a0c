#pragma once

#include <lockstow/cli/main.hpp>
#include <lockstow/replay/detail/compare/differences.hpp>

namespace lockstow::cli::verbs {

Verb generate();
Verb info();
Verb verify();
Verb dump();
Verb diff();
Verb bisect();
Verb excerpt();
Verb selftest();
Verb test();
Verb report();

Option replay_argument(std::string name, std::string help = "A recording");
Option content_option();
Option frame_option(std::string name, std::string help);
/// What is sound in the recording at `path`. The verb's report must go through `noting_incomplete`.
Result<Replay> open_replay(const Call& call, const std::string& path, Needs needs = Needs::state);
/// The same for the recording that `A` names, and that of `B` if it is given.
Result<std::vector<Replay>> open_a_and_b(const Call& call);
/// Says which recordings are incomplete or damaged, and what is lost, in the text and as `complete` and `damage` in the
/// JSON. Damage turns `Exit::ok` into `if_damaged`.
Report noting_incomplete(Report report, const std::vector<Replay>& replays, Exit if_damaged = Exit::bad_input);
/// The same for damage alone.
Report noting_damage(Report report, const std::vector<Replay>& replays, Exit if_damaged = Exit::bad_input);
/// The `--content` of a call, once this build has accepted it for `replay`; an error in it names its own file.
Result<PlayOptions> play_options(const Call& call, const Replay& replay);
/// Calls `work(index, jobs)` for each file, on `--jobs` threads. `jobs` is that file's share of them, by its size,
/// if the program splits recordings.
void work_on_files(const Call& call, const std::vector<std::string>& paths,
                   const std::function<void(std::size_t index, std::size_t jobs)>& work);
Json fields_json(const std::vector<DifferingField>& fields);
/// `1 frame`, `2 frames`.
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace lockstow::cli::verbs
