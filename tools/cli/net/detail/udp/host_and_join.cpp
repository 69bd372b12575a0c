#include <lockstow/cli/net/detail/udp/live_match.hpp>
#include <lockstow/cli/net/detail/udp/secrets.hpp>
#include <lockstow/net/enet/invitation.hpp>

#include <fmt/format.h>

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
    if (call.has("--port")) network.port = call.number<std::uint16_t>("--port");
    if (call.has("--seat-file")) {
        Result<SeatFile> seat = SeatFile::open(call.text("--seat-file"));
        if (!seat) return seat.error();
        network.token = seat->token;
        match.seat = std::move(*seat);
    }
    for (const char* const input : {"--content", "--seat-file", "--key-file", "--secret-file", "--invitation-file"}) {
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

Status listen_on_port(const std::optional<MatchKey>& given, const EnetSettings& network, LiveMatch& match) {
    const MatchKey key = given.value_or(MatchKey::random());
    auto transport = EnetTransport::listen(key, network);
    if (!transport) return transport.error();
    match.transport = std::move(*transport);
    match.hosting = fmt::format("hosting on {}:{}", network.bind.value_or("127.0.0.1"), match.transport->port());
    if (!given) match.hosting += " with key " + key.text();
    return {};
}

Status listen_via_server(const Call& call, const std::optional<MatchKey>& given, EnetSettings network,
                         LiveMatch& match) {
    const Result<NetworkAddress> server = NetworkAddress::parse(call.text("--via"));
    if (!server) return server.error().in("--via");
    const Result<std::optional<MatchKey>> secret = server_secret.key(call);
    if (!secret) return secret.error();
    network.server_secret = *secret;
    // A host that passes no address on has no direct link, and its guests must not find each other either.
    const bool private_addresses = call.has("--private") || !network.introduce_players;
    const Invitation invitation{*server, given.value_or(MatchKey::random()), private_addresses};
    auto transport = EnetTransport::listen_via(invitation, network);
    if (!transport) return transport.error();
    match.transport = std::move(*transport);
    match.hosting = "hosting via " + server->text();
    match.invitation = "invitation: " + invitation.text();
    match.has_server = true;
    return {};
}

Status check_way_of_hosting(const Call& call) {
    if (call.has("--via")) return {};
    if (!call.has("--port")) return Error{"give --via for a meeting server, or --port", ErrorCode::bad_argument};
    for (const char* const option : {"--private", server_secret.option, server_secret.file_option}) {
        if (call.has(option)) return Error{std::string(option) + " needs --via", ErrorCode::bad_argument};
    }
    return {};
}

Result<Report> host_match(const Call& call) {
    if (const Status valid = check_way_of_hosting(call); !valid) return valid.error();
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
    const Result<std::optional<MatchKey>> key = match_key.key(call);
    if (!key) return key.error();
    network->introduce_players = match.settings.policy.links == Links::direct;
    const Status listening =
        call.has("--via") ? listen_via_server(call, *key, *network, match) : listen_on_port(*key, *network, match);
    if (!listening) return listening.error();
    return match.play(call);
}

/// Where `join` goes: to a meeting server, or else to a host.
struct Destination {
    Invitation invitation;
    bool has_server = true;
};

Result<Destination> destination_of(const Call& call) {
    const Result<std::optional<std::string>> text = invitation_text.text(call);
    if (!text) return text.error();
    if (!*text) return Error{"give an invitation, or the host's HOST:PORT and its key", ErrorCode::bad_argument};
    const bool has_key = call.has(match_key.option) || call.has(match_key.file_option);
    const Result<Invitation> invitation = Invitation::parse(**text);
    if (invitation && has_key) return Error{"an invitation holds the key: give no other", ErrorCode::bad_argument};
    if (invitation) return Destination{*invitation};

    const std::size_t colon = (*text)->find(':');
    if (!has_key && (colon == std::string::npos || (*text)->substr(0, colon).ends_with("nvitation")))
        return invitation.error();
    const Result<NetworkAddress> address = NetworkAddress::parse(**text);
    if (!address) return address.error();
    const Result<std::optional<MatchKey>> key = match_key.key(call);
    if (!key) return key.error();
    if (!*key) return Error{"an address needs the match's --key, --key-file or LOCKSTOW_KEY", ErrorCode::bad_argument};
    return Destination{{*address, **key}, false};
}

Status connect(const Destination& destination, EnetSettings network, LiveMatch& match) {
    const Invitation& to = destination.invitation;
    match.has_server = destination.has_server;
    if (match.seat && !match.has_server) {
        match.seat->enter(hash_text(to.text()));
        network.other_addresses = match.seat->player_addresses;
    }
    auto transport = match.has_server ? EnetTransport::connect(to, network)
                                      : EnetTransport::connect(to.server.host, to.server.port, to.key, network);
    if (!transport) return transport.error();
    match.transport = std::move(*transport);
    return {};
}

Result<MatchSetup> ask_for_setup(EnetTransport& transport) {
    // The transport gives up sooner, with a reason, unless the match is choosing a new host.
    for (SetupQuery query(transport, std::chrono::seconds(20));; transport.wait(std::chrono::milliseconds(2))) {
        if (std::optional<Result<MatchSetup>> answer = query.poll(steady_now())) return std::move(*answer);
    }
}

Result<Report> join_match(const Call& call) {
    const Result<Destination> destination = destination_of(call);
    if (!destination) return destination.error();
    Result<std::string> content = content_text(call);
    if (!content) return content.error();
    LiveMatch match;
    Result<EnetSettings> network = prepare(call, match);
    if (!network) return network.error();
    if (const Status started = connect(*destination, *network, match); !started) return started.error();

    Result<MatchSetup> setup = ask_for_setup(*match.transport);
    if (!setup) return setup.error().in(destination->invitation.server.text());
    match.setup = std::move(*setup);
    match.setup.content = std::move(*content);
    if (const Status made = make_live_game(call, match); !made) return made.error();
    if (call.has("--spectate")) match.settings.local_players = 0;
    return match.play(call);
}

}  // namespace

Verb host_verb(const Program& program) {
    std::vector<Option> options{
        Option::text("--via", "ADDRESS:PORT", "Host through this meeting server, and print an invitation"),
        Option::flag("--private", "Keep every link on the server, so that nobody learns another's address"),
        Option::text(server_secret.option, "SECRET", "The meeting server's, if it has one"),
        server_secret.file(),
        Option::number("--port", "The UDP port, which only --via can do without; 0 for any that is free", 0, 65'535),
        Option::text("--bind", "ADDRESS", "The IPv4 address to listen on; loopback by default, 0.0.0.0 for all"),
        Option::number("--players", "Seats in the match", 1, max_players).by_default("2"),
        Option::number("--start-with", "Start once this many seats are taken; all by default", 1, max_players),
        Option::text("--key", "KEY", "32 hex digits or a passphrase; without it, a random key is made and printed"),
        match_key.file(),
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
        Option::text(invitation_text.option, "TEXT", "What the host printed, or its HOST:PORT").repeated(),
        invitation_text.file(),
        Option::text("--key", "KEY", "With HOST:PORT, the match's key or passphrase"),
        match_key.file(),
        Option::flag("--spectate", "Watch without playing"),
        Option::text("--bind", "ADDRESS", "The local IPv4 address; loopback for a host there, else all"),
        Option::number("--port", "The local UDP port, where others can join if this peer becomes the host", 0, 65'535)
            .by_default("0")};
    add_live_options(options);
    return {"join", "Join a match over UDP", "join INVITATION --content armoury.toml", std::move(options), join_match};
}

}  // namespace lockstow::cli::net
