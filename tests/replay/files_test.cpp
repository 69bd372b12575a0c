#include <lockstow/replay/detail/jobs.hpp>

#include <boost/test/unit_test.hpp>

#include "orchard.hpp"
#include "scratch_folder.hpp"

#ifdef __linux__
#include <sys/stat.h>
#endif

BOOST_FIXTURE_TEST_SUITE(files_suite, lockstow::test::ScratchFolder)

using namespace lockstow;
using namespace lockstow::test;

bool record_text(const std::string& path, const std::string& text) {
    const auto sink = file_sink(path);
    return sink && (*sink)->write(lockstow::as_bytes(text)) && (*sink)->close();
}

BOOST_AUTO_TEST_CASE(a_live_recording_sets_every_earlier_file_aside) {
    BOOST_TEST(!!replace_file(path("match.2.lsr"), lockstow::as_bytes("precious")));
    for (const char* text : {"first", "", "third", "fourth"}) BOOST_TEST(record_text(path("match.lsr"), text));
    BOOST_TEST(!!check_file_sink(path("match.lsr")));
    BOOST_TEST(listing() == "match.1.lsr match.2.lsr match.3.lsr match.4.lsr match.lsr ");
    BOOST_TEST(read("match.1.lsr") == "first");
    BOOST_TEST(read("match.2.lsr") == "precious");
    BOOST_TEST(read("match.4.lsr") == "third");
    BOOST_TEST(read("match.lsr") == "fourth");
}

BOOST_AUTO_TEST_CASE(two_recordings_open_on_one_path_stay_apart) {
    const auto first = must(file_sink(path("match.lsr")));
    const auto second = must(file_sink(path("match.lsr")));
    BOOST_TEST((first->write(lockstow::as_bytes("one")) && second->write(lockstow::as_bytes("two"))));
    BOOST_TEST((first->close() && second->close()));
    BOOST_TEST((std::set{read("match.lsr"), read("match.1.lsr")} == std::set<std::string>{"one", "two"}));
}

BOOST_AUTO_TEST_CASE(recorders_that_race_for_one_path_lose_nothing) {
    constexpr std::size_t recordings = 160;
    std::array<bool, recordings> recorded{};
    run_jobs(recordings, 8,
             [&](std::size_t index) { recorded[index] = record_text(path("match.lsr"), std::to_string(index)); });
    std::multiset<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(path_of(path("")))) {
        found.insert(read(utf8_of(entry.path().filename())));
    }
    for (std::size_t index = 0; index < recordings; ++index) {
        BOOST_TEST((recorded[index] && found.count(std::to_string(index)) == 1), index);
    }
    BOOST_TEST(found.size() == recordings);
}

BOOST_AUTO_TEST_CASE(an_added_file_never_replaces_other_bytes) {
    const auto add = [&](const char* text) {
        return utf8_of(path_of(must(add_file(path("a.content.toml"), lockstow::as_bytes(text)))).filename());
    };
    BOOST_TEST(add("old") == "a.content.toml");
    BOOST_TEST(add("new") == "a.content.1.toml");
    BOOST_TEST(add("new") == "a.content.1.toml");
    BOOST_TEST(add("old") == "a.content.toml");
    BOOST_TEST(read("a.content.toml") == "old");
    BOOST_TEST(read("a.content.1.toml") == "new");
}

BOOST_AUTO_TEST_CASE(a_replacement_changes_nothing_until_it_is_closed) {
    BOOST_TEST(!!replace_file(path("out"), lockstow::as_bytes("old")));
    for (const bool closes : {false, true}) {
        const auto sink = must(atomic_file_sink(path("out")));
        BOOST_TEST(!!sink->write(lockstow::as_bytes("new")));
#ifndef _WIN32  // where the unfinished file has a name, and the system removes it with the process
        BOOST_TEST(listing() == "out ");
#endif
        BOOST_TEST(read("out") == "old");
        if (closes) BOOST_TEST(!!sink->close());
    }
    BOOST_TEST(listing() == "out ");
    BOOST_TEST(read("out") == "new");
}

BOOST_AUTO_TEST_CASE(file_errors_have_codes) {
    const std::string missing = path("no folder/match.lsr");
    for (const Error& error :
         {file_sink(missing).error(), check_file_sink(missing).error(), replace_file(missing, {}).error(),
          add_file(missing, {}).error(), Replay::open(missing).error(), read_whole_file(missing).error()}) {
        BOOST_TEST((error.code == ErrorCode::not_found), error.message);
    }
    std::filesystem::create_directory(path_of(path("folder")));
    BOOST_TEST((file_sink(path("folder")).error().code == ErrorCode::io));
    BOOST_TEST(listing() == "folder ");
}

#ifdef __linux__

BOOST_AUTO_TEST_CASE(a_live_recording_refuses_a_pipe_and_follows_a_link) {
    BOOST_REQUIRE(mkfifo(path("pipe").c_str(), 0600) == 0);
    BOOST_TEST(contains(file_sink(path("pipe")).error().message, "it is a pipe"));
    BOOST_TEST(!check_file_sink(path("pipe")));

    std::filesystem::create_symlink("match.lsr", path("latest"));
    for (const char* text : {"one", "two"}) BOOST_TEST(record_text(path("latest"), text));
    BOOST_TEST(listing() == "latest match.1.lsr match.lsr pipe ");
    BOOST_TEST(read("match.lsr") == "two");
}

BOOST_AUTO_TEST_CASE(a_replaced_file_keeps_its_permissions) {
    BOOST_TEST(!!replace_file(path("secret"), {}));
    const auto owner_only = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
    std::filesystem::permissions(path("secret"), owner_only);
    BOOST_TEST(!!replace_file(path("secret"), lockstow::as_bytes("new")));
    BOOST_TEST((std::filesystem::status(path("secret")).permissions() == owner_only));
}

BOOST_AUTO_TEST_CASE(a_stream_that_is_redirected_to_a_log_is_written_where_it_stands) {
    const File log = open_file(path("log"), "wb");
    const auto say = [&](const char* text) { return std::fputs(text, log.get()) >= 0 && std::fflush(log.get()) == 0; };
    std::filesystem::create_symlink("/dev/fd/" + std::to_string(fileno(log.get())), path("stdout"));
    BOOST_TEST((say("before ") && replace_file(path("stdout"), lockstow::as_bytes("report")) && say(" after")));
    BOOST_TEST(read("log") == "before report after");
}

#endif

BOOST_AUTO_TEST_SUITE_END()
