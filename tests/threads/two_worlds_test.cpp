#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/table.hpp>

#include <sim/rules/world_fixture.hpp>

#include <future>

// These also run under ThreadSanitizer, which sees a race whether or not it did harm.

BOOST_AUTO_TEST_SUITE(two_threads)

using namespace lockstow;

/// Runs `work` on two threads at once, and then alone.
template <class Work>
void expect_the_same_on_threads(Work work) {
    std::promise<void> start;
    const auto gated = [&work, started = start.get_future().share()] {
        started.wait();
        return work();
    };
    auto first = std::async(std::launch::async, gated);
    auto second = std::async(std::launch::async, gated);
    start.set_value();
    const std::array results{first.get(), second.get()};
    const auto alone = work();
    for (const auto& result : results) BOOST_TEST(result == alone);
}

BOOST_AUTO_TEST_CASE(worlds_share_their_content) {
    const ContentPtr content = test::armoury();
    expect_the_same_on_threads([&] {
        const auto world = test::crowded_world(content, 1);
        std::string told = (*Content::parse(content->to_toml()))->to_toml();
        for (int frame = 0; frame < 200; ++frame) {
            told += hash_to_string(test::random_frame(*world, 1));
            for (const Event& event : world->events()) told += print_event(*world, event);
        }
        World copy(content);
        return copy.load(world->store().save()) ? told + hash_to_string(copy.hash()) : std::string();
    });
}

BOOST_AUTO_TEST_CASE(threads_read_one_table) {
    Store store;
    Table<std::uint32_t, Vec2> places(store, "places");
    for (std::uint32_t key = 5000; key > 0; key -= 50) places.insert(key);
    expect_the_same_on_threads([&] {
        std::string keys;
        for (int round = 0; round < 20; ++round)
            places.for_each([&](std::uint32_t key, const Vec2& /*place*/) { keys += std::to_string(key); });
        return keys;
    });
    BOOST_TEST(places.erase(50));
}

/// cereal notes such a type's version in a table that all threads share, when it first saves one.
template <int Depth>
struct Versioned {
    std::conditional_t<Depth == 0, std::uint32_t, Versioned<Depth - 1>> inner{};

    template <class Archive>
    void serialize(Archive& archive, std::uint32_t /*version*/) {
        archive(CEREAL_NVP(inner));
    }
};

BOOST_AUTO_TEST_CASE(stores_save_cereal_objects_with_versions) {
    expect_the_same_on_threads([] {
        Store store;
        Versioned<2> object;
        attach_object(store, "object", object);
        store.start();
        Hash sum = 0;
        for (; object.inner.inner.inner < 100; ++object.inner.inner.inner) sum += store.end_frame();
        return store.load(store.save()) ? sum + store.hash() : 0;
    });
}

BOOST_AUTO_TEST_SUITE_END()
