#pragma once

#include "../enet/internet.hpp"

#include <lockstow/net/enet/detail/meeting/client.hpp>
#include <lockstow/net/enet/meeting_server.hpp>

namespace lockstow::test {

using namespace std::chrono_literals;

/// A peer that speaks to the meeting server and has no transport.
struct Caller {
    Caller(Machine& at, const SeatToken& token)
        : machine(at), identity(token), socket(*at.open({})), started(at.now()) {}

    void update() {
        if (!client || frozen) return;
        client->tick(machine.now() - started);
        while (const std::optional<net::Datagram> datagram = socket->receive()) {
            if (const auto packet = client->receive(datagram->bytes, machine.now() - started))
                got.emplace_back(packet->from, as_text(packet->bytes));
        }
    }

    Machine& machine;
    net::Identity identity;
    std::unique_ptr<net::Socket> socket;
    Time started;
    std::optional<net::meeting::Client> client;
    std::vector<std::pair<PeerId, std::string>> got;
    bool frozen = false;

    [[nodiscard]] PeerId id() const { return identity.id; }
    [[nodiscard]] bool fails_with(std::string_view words) const {
        return client->failure().find(words) != std::string_view::npos;
    }
};

/// A meeting server on a simulated internet.
struct Scene {
    explicit Scene(MeetingSettings chosen = {}) : settings(std::move(chosen)) {
        settings.bind = "0.0.0.0";
        settings.port = address.port;
        settings.network = &site;
        settings.log = [this](const std::string& line) { log.push_back(line); };
        restart();
    }

    void restart() {
        server.reset();
        server = *MeetingServer::listen(settings);
    }

    [[nodiscard]] Invitation invitation() const { return {{site.name(), address.port}}; }

    Caller& add(Machine& machine, const net::meeting::Client::Settings& chosen,
                const SeatToken& token = SeatToken::random()) {
        Caller& caller = callers.emplace_back(machine, token);
        caller.client.emplace(*caller.socket, caller.identity, chosen);
        run(300ms);
        return caller;
    }
    Caller& host(const Invitation& to, const std::optional<MatchKey>& secret = {}) {
        return add(internet.add(Nat::port_restricted), {to, address, true, secret});
    }
    Caller& guest(const Invitation& to) { return add(internet.add(Nat::symmetric), {to, address}); }

    void run(Time time) {
        for (const Time end = internet.now() + time; internet.now() < end;) {
            internet.advance(10ms);
            if (server) server->serve(0ms);
            for (Caller& caller : callers) caller.update();
        }
    }

    /// Whether a packet from one gets to the other, under the sender's true name.
    bool reaches(Caller& from, Caller& to) {
        to.got.clear();
        from.client->forward(to.id(), as_bytes("sealed"));
        run(100ms);
        return to.got == decltype(to.got){{from.id(), "sealed"}};
    }

    Internet internet;
    Machine& site = internet.add();
    Endpoint address{site.address(), 7777};
    MeetingSettings settings;
    std::vector<std::string> log;
    std::unique_ptr<MeetingServer> server;
    std::list<Caller> callers;
};

}  // namespace lockstow::test
