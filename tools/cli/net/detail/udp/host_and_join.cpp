#include <lockstow/cli/net/detail/udp/live_match.hpp>

#include <fmt/format.h>

#include <charconv>

namespace lockstow::cli::net {

namespace {

void add_live_options(std::vector<Option>& options) {
    options.insert(options.end(),
                   {Option::flag("--bot", "Play at random"),
                    Option::number("--frames", "Stop after this many frames; the host's number ends the match for all",
                                   1, 1'000'000'000),
                    Option::text("--record", "OUT.lsr", "Record the match"),
                    Option::text("--seat-file", "FILE", "Keeps the token that reclaims this seat after a restart"),
                    Option::text("--report-dir", "DIR", "Where desync reports go").by_default(".")});
    add_peer_options(options);
}

/// Reads the options that both verbs have, and opens the seat file.
Result<EnetSettings> prepare(const Call& call, LiveMatch& match) {
    match.settings = session_settings(call);
    EnetSettings network;
    network.timeout = std::max(network.timeout, 2 * match.settings.drop_after);
    if (call.has("--bind")) network.bind = call.text("--bind");
    if (call.has("--seat-file")) {
        Result<SeatFile> seat = SeatFile::open(call.text("--seat-file"));
        if (!seat) return seat.error();
        network.token = seat->token;
        match.seat = std::move(*seat);
    }
    for (const char* const input : {"--content", "--seat-file"}) {
        const Status safe =
            call.has("--record") ? check_not_an_input(call.text("--record"), call.texts(input)) : Status();
        if (!safe) return safe.error();
    }
    return network;
}

Status make_live_game(const Call& call, LiveMatch& match) {
    Result<std::unique_ptr<Game>> game = make_game(call, match.setup);
    if (!game) return game.error();
    match.game = std::move(*game);
    return {};
}

/// Random play allows cheats, which a match with other people must not unless it is asked to.
Status forbid_cheats(const Call& call, LiveMatch& match) {
    const auto& forbid = call.program().rules.forbid_cheats;
    if (call.has("--cheats") || !forbid || !forbid(*match.game, match.setup)) return {};
    return make_live_game(call, match);
}

Result<Report> host_match(const Call& call) {
    LiveMatch match;
    Result<EnetSettings> network = prepare(call, match);
    if (!network) return network.error();
    Result<MatchSetup> setup = match_setup(call, call.number<std::uint8_t>("--players"));
    if (!setup) return setup.error();
    match.setup = std::move(*setup);
    if (const Status made = make_live_game(call, match); !made) return made.error();
    if (const Status fair = forbid_cheats(call, match); !fair) return fair.error();

    match.settings.policy = match_policy(call);
    if (call.has("--headless")) match.settings.local_players = 0;
    if (call.has("--start-with")) match.settings.players_to_start = call.number<std::uint8_t>("--start-with");
    const Result<MatchKey> key = call.has("--key") ? MatchKey::parse(call.text("--key")) : MatchKey::random();
    if (!key) return key.error();
    network->port = call.number<std::uint16_t>("--port");
    network->introduce_players = match.settings.policy.links == Links::direct;
    auto transport = EnetTransport::listen(*key, *network);
    if (!transport) return transport.error();
    match.transport = std::move(*transport);

    match.invitation = fmt::format("hosting on {}:{}", network->bind.value_or("127.0.0.1"), match.transport->port());
    if (!call.has("--key")) match.invitation += " with key " + key->text();
    return match.play(call);
}

Result<std::pair<std::string, std::uint16_t>> parse_address(const std::string& address) {
    const std::size_t colon = address.rfind(':');
    const char* const end = address.data() + address.size();
    std::uint16_t port = 0;
    if (colon == std::string::npos || colon == 0 || std::from_chars(&address[colon + 1], end, port).ptr != end ||
        port == 0) {
        return Error{"expected HOST:PORT, with a port from 1 to 65535", ErrorCode::bad_argument}.in(address);
    }
    return std::pair(address.substr(0, colon), port);
}

Result<MatchSetup> ask_for_setup(EnetTransport& transport) {
    for (SetupQuery query(transport);; transport.wait(std::chrono::milliseconds(2))) {
        if (std::optional<Result<MatchSetup>> answer = query.poll(steady_now())) return std::move(*answer);
    }
}

Result<Report> join_match(const Call& call) {
    const auto address = parse_address(call.text("ADDRESS"));
    if (!address) return address.error();
    Result<std::string> content = content_text(call);
    if (!content) return content.error();
    const Result<MatchKey> key = MatchKey::parse(call.text("--key"));
    if (!key) return key.error();
    LiveMatch match;
    Result<EnetSettings> network = prepare(call, match);
    if (!network) return network.error();
    network->port = call.number<std::uint16_t>("--port");
    auto transport = EnetTransport::connect(address->first, address->second, *key, *network);
    if (!transport) return transport.error();
    match.transport = std::move(*transport);

    Result<MatchSetup> setup = ask_for_setup(*match.transport);
    if (!setup) return setup.error().in(call.text("ADDRESS"));
    match.setup = std::move(*setup);
    match.setup.content = std::move(*content);
    if (const Status made = make_live_game(call, match); !made) return made.error();
    if (call.has("--spectate")) match.settings.local_players = 0;
    return match.play(call);
}

}  // namespace

Verb host_verb(const Program& program) {
    std::vector<Option> options{
        Option::number("--port", "The UDP port; 0 for any that is free", 0, 65'535).required(),
        Option::text("--bind", "ADDRESS", "The IPv4 address to listen on; loopback by default, 0.0.0.0 for all"),
        Option::number("--players", "Seats in the match", 1, max_players).by_default("2"),
        Option::number("--start-with", "Start once this many seats are taken; all by default", 1, max_players),
        Option::text("--key", "KEY", "32 hex digits or a passphrase; without it, a random key is made and printed"),
        Option::flag("--headless", "Host without playing")};
    if (program.rules.forbid_cheats) {
        options.push_back(Option::flag("--cheats", "Let players issue the authority's commands"));
    }
    add_live_options(options);
    add_match_options(options);
    return {"host", "Host a match over UDP", "host --content armoury.toml --port 7777", std::move(options), host_match};
}

Verb join_verb() {
    std::vector<Option> options{
        Option::text("ADDRESS", "HOST:PORT", "Where the host is").required(),
        Option::text("--key", "KEY", "The match's key or passphrase").required(),
        Option::flag("--spectate", "Watch without playing"),
        Option::text("--bind", "ADDRESS", "The local IPv4 address; loopback for a host there, else all"),
        Option::number("--port", "The local UDP port, where others can join if this peer becomes the host", 0, 65'535)
            .by_default("0")};
    add_live_options(options);
    return {"join", "Join a match over UDP", "join 127.0.0.1:7777 --content armoury.toml --key KEY", std::move(options),
            join_match};
}

}  // namespace lockstow::cli::net
