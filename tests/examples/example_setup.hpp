#pragma once

#include <lockstow/replay/files.hpp>
#include <lockstow/sim/core/game.hpp>

/// A setup with the content of the example game in that folder.
inline lockstow::MatchSetup example_setup(const std::string& folder, std::uint8_t players) {
    return {.players = players,
            .content = *lockstow::read_whole_file(LOCKSTOW_SOURCE_DIR "/tools/examples/" + folder + "/content.toml")};
}

/// Runs frames in which each seat gives the input that its text stands for.
inline void play(lockstow::Game& game, std::initializer_list<std::string_view> texts, int frames = 1) {
    std::vector<lockstow::Bytes> bytes;
    for (const std::string_view text : texts) bytes.push_back(*game.parse_input(text));
    std::vector<lockstow::Input> seats;
    seats.reserve(bytes.size());
    for (const lockstow::Bytes& one : bytes) seats.push_back({.bytes = one});
    while (frames-- > 0) game.advance(lockstow::Inputs(seats));
}
