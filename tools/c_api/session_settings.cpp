#include "session.hpp"

namespace lockstow::c_api {

static_assert(static_cast<int>(Allowed::players) == LOCKSTOW_ALLOWED_PLAYERS);

std::optional<std::uint32_t> unless_none(std::uint32_t value) {
    return value != LOCKSTOW_NONE ? std::optional(value) : std::nullopt;
}

SessionSettings session_settings_of(const LockstowSessionSettings* chosen) {
    SessionSettings settings;
    if (chosen == nullptr) return settings;
    const LockstowSessionSettings given = read_struct(chosen, "settings");
    settings.local_players = in_range<std::uint8_t>("local_players", given.local_players, 0, max_players);
    settings.prediction_frames = given.prediction_frames;
    settings.delay_frames = unless_none(given.delay_frames);
    settings.runahead_frames = given.runahead_frames;
    settings.history_frames = given.history_frames;
    settings.drop_after = std::chrono::milliseconds(given.drop_after_milliseconds);
    if (given.end_frame != LOCKSTOW_NONE) settings.end_frame = Frame{given.end_frame};
    settings.report_folder = given.report_folder != nullptr ? given.report_folder : "";
    if (given.players_to_start != LOCKSTOW_NONE) {
        settings.players_to_start = in_range<std::uint8_t>("players_to_start", given.players_to_start, 1, max_players);
    }
    settings.policy.max_spectators = in_range<std::uint16_t>("max_spectators", given.max_spectators, 0, UINT16_MAX);
    settings.policy.links = given.relay ? Links::relay : Links::direct;
    settings.policy.on_desync = given.resynchronise ? OnDesync::resynchronise : OnDesync::stop;
    settings.one_frame_per_update = given.one_frame_per_update;
    settings.sent_commands = to_bytes(span_of(given.sent_commands, given.sent_commands_size));
    settings.seat_owners = peers_of(given.seat_owners, given.seat_owner_count);
    settings.policy.roster_from_server = given.roster_from_server;
    settings.policy.spectator_delay_seconds =
        in_range<std::uint16_t>("spectator_delay_seconds", given.spectator_delay_seconds, 0, UINT16_MAX);
    settings.policy.may_pause = enum_of<Allowed>("may_pause", given.may_pause);
    settings.policy.may_change_speed = enum_of<Allowed>("may_change_speed", given.may_change_speed);
    settings.policy.pause_seconds = given.pause_seconds;
    settings.policy.slow_percent = in_range<std::uint8_t>("slow_percent", given.slow_percent, 0, UINT8_MAX);
    settings.policy.slow_seconds = in_range<std::uint16_t>("slow_seconds", given.slow_seconds, 0, UINT16_MAX);
    if (given.on_confirmed != nullptr) {
        settings.on_confirmed = [tell = given.on_confirmed, context = given.context](const ConfirmedFrame& done) {
            CSeats seats;
            copy_to_c(done.inputs.seats(), seats);
            tell(context, done.frame.value, seats.data(), done.inputs.players(), done.hash);
        };
    }
    return settings;
}

std::vector<PeerId> peers_of(const std::uint64_t* peers, std::size_t count) {
    check_range("the number of peers", count, 0, UINT16_MAX);
    std::vector<PeerId> ids(count);
    for (std::size_t index = 0; index < count; ++index) ids[index] = {not_null(peers, "the list of peers")[index]};
    return ids;
}

std::chrono::microseconds time_of(std::int64_t microseconds) {
    if (microseconds < 0) fail(LOCKSTOW_BAD_ARGUMENT, "the time is negative");
    check_range("the time", static_cast<std::uint64_t>(microseconds), 0, std::uint64_t{1} << 62U);
    return std::chrono::microseconds(microseconds);
}

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_session_defaults(LockstowSessionSettings* settings) {
    return guarded([&] {
        static const SessionSettings usual;
        const LockstowSessionSettings given{.local_players = usual.local_players,
                                            .prediction_frames = usual.prediction_frames,
                                            .delay_frames = usual.delay_frames.value_or(LOCKSTOW_NONE),
                                            .runahead_frames = usual.runahead_frames,
                                            .history_frames = usual.history_frames,
                                            .drop_after_milliseconds = static_cast<uint32_t>(usual.drop_after.count()),
                                            .end_frame = LOCKSTOW_NONE,
                                            .report_folder = usual.report_folder.c_str(),
                                            .players_to_start = LOCKSTOW_NONE,
                                            .max_spectators = usual.policy.max_spectators,
                                            .relay = usual.policy.links == Links::relay,
                                            .resynchronise = usual.policy.on_desync == OnDesync::resynchronise,
                                            .spectator_delay_seconds = usual.policy.spectator_delay_seconds,
                                            .may_pause = static_cast<uint32_t>(usual.policy.may_pause),
                                            .may_change_speed = static_cast<uint32_t>(usual.policy.may_change_speed),
                                            .pause_seconds = usual.policy.pause_seconds,
                                            .slow_percent = usual.policy.slow_percent,
                                            .slow_seconds = usual.policy.slow_seconds};
        give_struct(given, settings);
    });
}
