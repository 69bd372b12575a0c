#include <lockstow/cli/net/detail/udp/live_match.hpp>
#include <lockstow/cli/net/detail/udp/secrets.hpp>
#include <lockstow/cli/net/detail/udp/signals.hpp>
#include <lockstow/net/enet/meeting_server.hpp>

namespace lockstow::cli::net {

namespace {

struct LimitOption {
    const char* name;
    const char* help;
    std::uint32_t MeetingLimits::*limit;
};

constexpr std::array<LimitOption, 7> limit_options{{
    {"--max-matches", "Matches at once", &MeetingLimits::matches},
    {"--max-peers", "Peers at once", &MeetingLimits::peers},
    {"--match-peers", "Peers in one match", &MeetingLimits::peers_in_a_match},
    {"--address-matches", "Matches that one address may have opened", &MeetingLimits::matches_for_an_address},
    {"--address-peers", "Peers at one address", &MeetingLimits::peers_at_an_address},
    {"--address-bytes", "Bytes a second from one address", &MeetingLimits::bytes_a_second},
    {"--address-entries", "Tries a second to enter a match, from one address", &MeetingLimits::entries_a_second},
}};

Report counters_report(const MeetingCounters& counters) {
    Report report{.text = "counters:"};
    report.json.set("ok", true);
    for (const auto& [name, value] : {std::pair{"matches", counters.matches},
                                      {"peers", counters.peers},
                                      {"matches_opened", counters.matches_opened},
                                      {"packets_received", counters.packets_received},
                                      {"packets_forwarded", counters.packets_forwarded},
                                      {"bytes_forwarded", counters.bytes_forwarded},
                                      {"refusals", counters.refusals},
                                      {"packets_over_rate", counters.packets_over_rate},
                                      {"packets_invalid", counters.packets_invalid}}) {
        report.text.append(" ").append(name).append("=").append(std::to_string(value));
        report.json.set(name, value);
    }
    return report;
}

Result<Report> serve(const Call& call) {
    const Result<std::optional<MatchKey>> secret = server_secret.key(call);
    if (!secret) return secret.error();
    MeetingSettings settings{call.text("--bind"), call.number<std::uint16_t>("--port"), *secret};
    for (const LimitOption& option : limit_options)
        settings.limits.*option.limit = call.number<std::uint32_t>(option.name);
    settings.log = [&call](const std::string& line) { announce(call, line); };

    const Interruptions interruptions;
    Result<std::unique_ptr<MeetingServer>> server = MeetingServer::listen(settings);
    if (!server) return server.error();
    announce(call, "serving on " + settings.bind + ":" + std::to_string((*server)->port()) +
                       (*secret ? ", for hosts that have the secret" : ""));

    const std::chrono::seconds period(call.number<std::int64_t>("--counters-every"));
    std::string reported = counters_report({}).text;
    for (auto report_at = steady_now() + period; !interruptions.asked_to_stop();) {
        (*server)->serve(std::chrono::milliseconds(200));
        if (steady_now() < report_at) continue;
        report_at = steady_now() + period;
        const std::string line = counters_report((*server)->counters()).text;
        if (std::exchange(reported, line) != line) announce(call, line);
    }
    Report report = counters_report((*server)->counters());
    report.text += '\n';
    server->reset();
    drop_unread_output();
    return report;
}

}  // namespace

Verb serve_verb() {
    std::vector<Option> options{
        Option::number("--port", "The UDP port; 0 for any that is free", 0, 65'535).required(),
        Option::text("--bind", "ADDRESS", "The IPv4 address to listen on; 0.0.0.0 for all").by_default("127.0.0.1"),
        Option::text(server_secret.option, "SECRET", "Only hosts that have this may open a match"),
        server_secret.file(),
        Option::number("--counters-every", "Seconds between reports of the counters, if they have changed", 1, 86'400)
            .by_default("60")};
    for (const LimitOption& option : limit_options) {
        options.push_back(Option::number(option.name, option.help, 1, UINT32_MAX)
                              .by_default(std::to_string(MeetingLimits{}.*option.limit)));
    }
    return {"serve", "Run a meeting server, through which players find and reach each other",
            "serve --port 7777 --bind 0.0.0.0", std::move(options), serve};
}

}  // namespace lockstow::cli::net
