#include <lockstow/cli/detail/verbs/junit.hpp>
#include <lockstow/cli/detail/verbs/verbs.hpp>
#include <lockstow/replay/golden.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>

namespace lockstow::cli::verbs {

namespace {

namespace fs = std::filesystem;

struct TestFile {
    std::string path;
    bool named = false;  ///< given on the command line, rather than found in a folder
};

bool has_extension(const fs::path& path, std::string_view wanted) {
    std::string extension = utf8_of(path.extension());
    for (char& letter : extension) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter;
    return extension == wanted;
}

bool is_test_file(const fs::path& path) { return has_extension(path, ".scn") || has_extension(path, ".lsr"); }

/// Each file once, in an order that is the same on every machine of a CI matrix.
Result<std::vector<TestFile>> find_test_files(const std::vector<std::string>& paths) {
    std::map<fs::path, TestFile> found;
    const auto add = [&](const fs::path& path, bool named) {
        std::error_code ignored;
        TestFile& file =
            found.try_emplace(fs::weakly_canonical(path, ignored), TestFile{generic_utf8_of(path)}).first->second;
        file.named = file.named || named;
    };
    for (const std::string& path : paths) {
        std::error_code error;
        const fs::path given = path_of(path);
        if (fs::is_directory(given, error)) {
            for (fs::recursive_directory_iterator entry(given, error), end; !error && entry != end;
                 entry.increment(error)) {
                // Editors and archivers leave hidden copies beside the real files.
                const bool hidden = utf8_of(entry->path().filename()).starts_with('.');
                if (hidden) entry.disable_recursion_pending();
                if (!hidden && is_test_file(entry->path())) add(entry->path(), false);
            }
        } else if (!error) {
            if (!is_test_file(given))
                return Error{"not a folder, a scenario (.scn) or a golden replay (.lsr)", ErrorCode::bad_argument}.in(
                    path);
            add(given, true);
        }
        if (error) return file_error(path, "cannot read", error);
    }
    if (found.empty())
        return Error{"no scenario (.scn) or golden replay (.lsr) is in there", ErrorCode::not_found}.in(paths.front());
    std::vector<TestFile> files;
    files.reserve(found.size());
    for (auto& entry : found) files.push_back(std::move(entry.second));
    std::sort(files.begin(), files.end(), [](const TestFile& a, const TestFile& b) { return a.path < b.path; });
    return files;
}

Status keep_shard(std::vector<TestFile>& files, const std::string& shard) {
    const std::size_t slash = shard.find('/');
    const Option number = Option::number("", "", 1, 1'000'000);
    const std::string index = shard.substr(0, slash);
    const std::string count = slash == std::string::npos ? "" : shard.substr(slash + 1);
    if (!number.check(index) || !number.check(count) || std::stoul(index) > std::stoul(count)) {
        return Error{fmt::format("--shard: \"{}\" is not I/N, with I from 1 to N", shard), ErrorCode::bad_argument};
    }
    std::vector<TestFile> kept;
    for (std::size_t at = std::stoul(index) - 1; at < files.size(); at += std::stoul(count)) kept.push_back(files[at]);
    files = std::move(kept);
    return {};
}

Result<std::vector<CaseResult>> test_golden(const Call& call, const TestFile& file, std::size_t jobs, bool& blessed) {
    const Engine& engine = call.program().engine;
    const Result<Divergence> divergence = check_golden(file.path, engine, jobs);
    if (!divergence) return divergence.error();
    CaseResult result{utf8_of(path_of(file.path).stem()), !divergence->found()};
    if (result.passed) return std::vector{result};

    result.message = divergence->text();
    if (call.has("--bless") && (divergence->layout_only || file.named)) {
        if (Status recorded = bless_golden(file.path, engine); !recorded) return recorded.error();
        result.passed = blessed = true;
    } else if (divergence->layout_only) {
        result.message += "Behaviour is unchanged, so `test --bless` will record it again.\n";
    } else if (divergence->unproved) {
        result.message += fmt::format(
            "Behaviour may have changed. If you know that it has not, or mean it to, name the golden: "
            "`test --bless {}`.\n",
            file.path);
    } else {
        result.message +=
            fmt::format("Behaviour has changed. If that is meant, name the golden: `test --bless {}`.\n", file.path);
    }
    return std::vector{result};
}

TestedFile test_file(const Call& call, const TestFile& file, std::size_t jobs) {
    const auto start = std::chrono::steady_clock::now();
    TestedFile tested{file.path};
    Result<std::vector<CaseResult>> cases =
        Error{"this build cannot run scenarios", ErrorCode::unsupported}.in(file.path);
    if (has_extension(file.path, ".lsr")) {
        cases = test_golden(call, file, jobs, tested.blessed);
    } else if (call.program().rules.run_scenario) {
        cases = call.program().rules.run_scenario(file.path);
    }
    tested.unreadable = !cases;
    if (cases) {
        tested.cases = std::move(*cases);
    } else {
        tested.cases.push_back({file.path, false, cases.error().message + "\n"});
    }
    tested.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return tested;
}

Report test_report(const std::vector<TestedFile>& files) {
    Report report;
    std::uint64_t passed = 0;
    Json failures = Json::list();
    Json blessed = Json::list();
    for (const TestedFile& file : files) {
        for (const CaseResult& one : file.cases) {
            if (file.blessed) {
                blessed.add(file.path);
                report.text += fmt::format("BLESSED {}\n{}\n", file.path, one.message);
            }
            if (one.passed) {
                ++passed;
                continue;
            }
            failures.add(Json::object().set("file", file.path).set("name", one.name).set("message", one.message));
            report.text += file.unreadable ? fmt::format("ERROR {}\n", one.message)
                                           : fmt::format("FAIL {}: {}\n{}\n", file.path, one.name, one.message);
            report.exit = std::max(report.exit, file.unreadable ? Exit::bad_input : Exit::finding);
        }
    }
    const std::size_t failed = failures.elements().size();
    report.text += fmt::format("{} passed, {} failed, in {}\n", passed, failed, counted(files.size(), "file"));
    report.json.set("passed", passed).set("failed", failed).set("failures", failures).set("blessed", blessed);
    return report;
}

Result<Report> run_test(const Call& call) {
    Result<std::vector<TestFile>> files = find_test_files(call.texts("PATH"));
    if (!files) return files.error();
    if (call.has("--junit") && (is_test_file(call.text("--junit")) || call.text("--junit").ends_with(".toml"))) {
        return Error{"--junit: give the report a name of its own, such as results.xml", ErrorCode::bad_argument};
    }
    if (Status kept = keep_shard(*files, call.text("--shard")); !kept) return kept.error();
    std::vector<TestedFile> tested(files->size());
    const ProgressCallback progress = call.progress("testing");
    std::atomic<std::uint64_t> done = 0;
    std::vector<std::string> paths;
    for (const TestFile& file : *files) paths.push_back(file.path);
    work_on_files(call, paths, [&](std::size_t index, std::size_t jobs) {
        tested[index] = test_file(call, (*files)[index], jobs);
        progress(++done, files->size());
    });
    if (call.has("--junit")) {
        const Status written = replace_file(call.text("--junit"), lockstow::as_bytes(junit_xml(tested)));
        if (!written) return written.error();
    }
    return test_report(tested);
}

}  // namespace

Verb test() {
    return {"test",
            "Run the scenarios and golden replays under a folder",
            "test tests/golden --junit results.xml --shard 1/4",
            {Option::text("PATH", "PATH", "Folders, scenarios and golden replays").required().repeated(),
             Option::flag("--bless", "Record goldens again if provably only their layout changed, or if named here"),
             Option::text("--junit", "FILE", "Also write the results as JUnit XML"), jobs_option(),
             Option::text("--shard", "I/N", "Run only the Ith of N shares of the files, counting from 1")
                 .by_default("1/1")},
            run_test};
}

}  // namespace lockstow::cli::verbs
