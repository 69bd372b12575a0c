#include <lockstow/sim/core/event_feed.hpp>

#include <boost/test/unit_test.hpp>

namespace lockstow {

BOOST_AUTO_TEST_SUITE(event_feed)

struct Letter {
    static constexpr std::uint16_t event_type = 1;

    char value = 0;
};

struct Feeding {
    Store store;
    EventFeed feed;

    void run(std::string_view letters) {
        store.begin_frame();
        for (const char letter : letters) store.emit(Letter{letter});
        store.end_frame();
        feed.record(store);
    }
    /// `?` is predicted, `+` confirmed and `-` cancelled.
    std::string take() {
        std::string text;
        for (const FrameEvent& one : feed.events()) {
            text += "?+-"[static_cast<std::size_t>(one.status)];
            text += one.event.as<Letter>().value;
        }
        feed.clear();
        return text;
    }
};

BOOST_FIXTURE_TEST_CASE(events_are_matched_by_frame_content_and_occurrence, Feeding) {
    run("abab");
    run("c");
    BOOST_TEST(take() == "?a?b?a?b?c");
    store.rewind(Frame{0});
    run("bbcab");
    run("c");
    BOOST_TEST(take() == "-a?c?b");
    feed.confirm(Frame{0});
    BOOST_TEST(take() == "+b+b+c+a+b");
    feed.confirm(Frame{9});
    BOOST_TEST(take() == "+c");
}

BOOST_FIXTURE_TEST_CASE(what_is_not_run_again_is_cancelled, Feeding) {
    for (const char* letters : {"a", "b", "c"}) run(letters);
    feed.clear();
    store.rewind(Frame{1});
    feed.rewind(Frame{1});
    run("b");
    feed.confirm(Frame{2});
    BOOST_TEST(take() == "+a+b-c");
    run("c");
    BOOST_TEST(take() == "?c");
}

BOOST_FIXTURE_TEST_CASE(a_confirmed_frame_is_not_heard_again, Feeding) {
    run("a");
    feed.confirm(Frame{0});
    store.rewind(Frame{0});
    run("b");
    BOOST_TEST(take() == "?a+a");
    run("c");
    store.start();
    feed.restart(Frame{0});
    run("d");
    BOOST_TEST(take() == "?c-c?d");
}

BOOST_FIXTURE_TEST_CASE(any_number_of_frames_may_wait_from_any_start, Feeding) {
    store.start(Frame{4'000'000'000});
    std::string confirmed;
    for (char letter = '0'; letter <= 'z'; ++letter) {
        run({&letter, 1});
        confirmed += {'+', letter};
    }
    feed.clear();
    feed.confirm(store.frame());
    BOOST_TEST(take() == confirmed);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow
