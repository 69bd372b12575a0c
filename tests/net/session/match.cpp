#include "match.hpp"

#include <lockstow/replay/verify.hpp>

#include <algorithm>

namespace lockstow::test {

Match::Match(std::uint8_t players, const LinkQuality& quality, std::uint64_t seed, InputStyle style, Frame first)
    : network(seed, quality), setup(Tally::setup(players, style, first)), random(Random::stream(seed, "match")) {
    defaults.end_frame = first + 600;
    defaults.report_folder = "";
    defaults.drop_after = 2s;
    network.set_max_packet_size(default_packet_size);
}

Machine& Match::add(const SessionSettings& settings) {
    Machine& machine = machines.emplace_back();
    machine.transport = &network.add_peer();
    machine.settings = settings;
    boot(machine);
    return machine;
}

Machine& Match::add_spectator() {
    SessionSettings settings = defaults;
    settings.local_players = 0;
    return add(settings);
}

void Match::boot(Machine& machine) {
    machine.recording.clear();
    machine.predicted.clear();
    machine.confirmed_events.emplace_back();
    machine.game = std::make_unique<Tally>(setup);
    machine.game->after_step = after_step;
    machine.game->about.frames_per_second = frames_per_second;
    if (state_bytes != 0) machine.game->weigh_down(state_bytes);
    if (late_joiners_need_snapshots && network.now() > Time{}) {
        machine.game->scores.edit(Player{0}).gold = 1000;
        machine.game->store().start(machine.game->store().frame());
    }
    machine.settings.sent_commands = machine.saved_commands;
    machine.session.emplace(*machine.game, setup, *machine.transport, machine.settings);
    machine->record(memory_sink(machine.recording));
}

void Match::start() {
    if (machines.empty()) add();
    std::size_t seats = 0;
    for (const Machine& machine : machines) seats += machine.settings.local_players;
    for (; seats < machines.front().settings.players_to_start.value_or(setup.players);)
        seats += add().settings.local_players;
    const auto started = [](Machine& machine) { return machine->state() != SessionState::joining; };
    if (!run_until([&] { return std::all_of(machines.begin(), machines.end(), started); })) problem_ = "no start";
}

void Match::kill(Machine& machine) {
    machine.saved_commands = machine->sent_commands();
    // Nobody is left to send again what was lost, so a message to all may reach only some.
    if (machine->state() != SessionState::left) network.restart(machine.id(), machine.transport->host());
    machine.session.reset();
}

void Match::restart(Machine& machine, PeerId host) {
    network.restart(machine.id(), host);
    boot(machine);
}

void Match::rematch(Machine& machine) {
    if (const Status left = machine->leave(); !left) problem_ = left.error().message;
    machine.session.reset();
    machine.saved_commands.clear();
    machine.notices.clear();
    for (Submitted& sent : submitted_) sent.in_earlier_match |= sent.by == &machine;
    machine.confirmed_events.clear();
    const bool snapshots = std::exchange(late_joiners_need_snapshots, false);
    boot(machine);
    late_joiners_need_snapshots = snapshots;
}

void Match::enter_input(Machine& machine) {
    for (std::size_t local = 0; local < machine->players().size(); ++local) {
        if (!random.chance(machine.input_percent, 100)) continue;
        if (machine.game->about.input_style == InputStyle::held) {
            const std::array<std::uint8_t, 6> pad{1, random.between<std::uint8_t>(0, 2),
                                                  random.between<std::uint8_t>(0, 1)};
            machine->hold(local, std::span(pad).first(random.chance(1, 10) ? random.between<std::size_t>(0, 6) : 6));
        } else if (const auto frame =
                       machine->submit(local, bytes_of(static_cast<std::uint32_t>(submitted_.size() + 1)))) {
            submitted_.push_back({*frame, &machine, false});
        }
    }
}

void Match::listen(Machine& machine) {
    for (const Notice& notice : machine->notices()) {
        machine.notices.push_back(notice);
        const auto* lost = std::get_if<CommandsLost>(&notice);
        if (lost == nullptr) continue;
        for (const SentCommand& command : lost->commands) {
            submitted_.at(ByteReader(command.bytes).raw<std::uint32_t>() - 1).lost = true;
        }
    }
    for (const FrameEvent& event : machine->events()) {
        std::pair key(event.frame, std::string(as_text(event.event.bytes)));
        if (event.status == EventStatus::predicted) {
            machine.predicted.insert(std::move(key));
        } else if (!machine.predicted.extract(key)) {
            problem_ = "an event was settled that had not been predicted";
        } else if (event.status == EventStatus::confirmed) {
            machine.confirmed_commands.push_back(event.event.as<Tally::Counted>().command);
            machine.confirmed_events.back().emplace_back(event.frame, event.event.as<Tally::Counted>());
        } else {
            ++machine.cancelled_events;
        }
    }
}

void Match::step() {
    network.advance(tick);
    ++ticks_;
    for (Machine& machine : machines) {
        if (!machine.session || ticks_ % machine.ticks_an_update != 0) continue;
        enter_input(machine);
        const Time late(machine.wobble == Time{} ? 0 : random.between<std::int64_t>(0, machine.wobble.count()));
        try {
            machine->update(network.now() + late + network.now() * machine.drift_per_million / 1'000'000);
        } catch (const ScriptError&) {
            if (!machine->events().empty()) problem_ = "an update that threw gave events";
        }
        listen(machine);
        if (machine.rejoins) machine->rejoin();
    }
}

void Match::run(Time time) {
    run_until([] { return false; }, time);
}

bool Match::run_until(const std::function<bool()>& done, Time limit) {
    for (const Time end = network.now() + limit; !done(); step()) {
        if (network.now() >= end) return false;
    }
    return true;
}

std::string Match::check_commands(const Tally& game, Frame end) const {
    for (std::uint32_t command = 1; command <= submitted_.size(); ++command) {
        const Submitted& sent = submitted_[command - 1];
        const Tally::Applied* const applied = game.applied.find(command);
        const std::string name =
            "command " + std::to_string(command) + " for frame " + std::to_string(sent.frame.value);
        if (sent.in_earlier_match) {
            if (applied != nullptr) return name + " was applied in the next match";
        } else if (applied == nullptr) {
            // Only one that was seated to the last can be told of commands past the end.
            const bool is_told =
                sent.frame < end || (sent.by->all<CutOff>().empty() && sent.by->confirmed_events.size() == 1);
            if (!sent.lost && sent.by->session && is_told) return name + " was lost without a word";
        } else if (sent.lost) {
            return name + " was reported lost, but applied";
        } else if (applied->times != 1 || applied->frame != sent.frame) {
            return name + " was not applied once, on its frame";
        }
    }
    return {};
}

std::string Match::check_events(const Tally& game) const {
    // An event's parity is that of the number of commands so far.
    std::map<Frame, std::uint32_t> commands_in;
    game.applied.for_each([&](std::uint32_t /*command*/, const Tally::Applied& row) { ++commands_in[row.frame]; });
    std::map<Frame, std::uint32_t> commands_before;
    std::uint32_t count = 0;
    for (const auto& [frame, commands] : commands_in) commands_before[frame] = std::exchange(count, count + commands);
    for (const Machine& machine : machines) {
        for (const auto& life : machine.confirmed_events) {
            std::set<std::uint32_t> seen;
            std::map<Frame, std::uint32_t> rows = commands_before;
            for (const auto& [frame, event] : life) {
                const Tally::Applied* const row = game.applied.find(event.command);
                if (row != nullptr && row->frame == frame && event.parity == ++rows[frame] % 2 &&
                    seen.insert(event.command).second)
                    continue;
                return "peer " + std::to_string(machine.id().value) + " confirmed an event of frame " +
                       std::to_string(frame.value) + " that the match lacks";
            }
        }
    }
    return {};
}

std::string Match::finish(Time limit) {
    const auto stopped = [](Machine& machine) { return !machine.session || !machine->active(); };
    run_until([&] { return std::all_of(machines.begin(), machines.end(), stopped); }, limit);
    Machine* reference = nullptr;
    for (Machine& machine : machines) {
        const std::string name = "peer " + std::to_string(machine.id().value) + " ";
        if (network.traffic(machine.id()).oversized != 0) return name + "has sent a packet that was too long";
        if (!machine.session) continue;
        if (machine->state() != SessionState::finished) {
            return name + "is " + std::string(name_of(machine->state())) + " at frame " +
                   std::to_string(machine->frame().value) + " " + machine->reason();
        }
        if (reference == nullptr) reference = &machine;
        if (machine->confirmed_hash() != (*reference)->confirmed_hash()) return name + "has another hash";
        if (machine->result() != (*reference)->result() || machine->frame() != (*reference)->frame())
            return name + "has another end";
        if (machine.game->store().hash_from_scratch() != machine->confirmed_hash()) return name + "has run on";
        if (!machine.predicted.empty()) return name + "has events that were never settled";
        if (const Status left = machine->leave(); !left) return name + left.error().message;
        const auto bad = first_bad_frame(machine.recording);
        if (!bad) return name + bad.error().message;
        const std::optional<MatchResult> recorded = Replay::from_bytes(machine.recording)->result();
        if (recorded.value_or(MatchResult{}) != machine->result()) return name + "has recorded another result";
        if (*bad && *bad != machine.game->fault)
            return name + "has a replay that fails at " + std::to_string((*bad)->value);
    }
    if (reference == nullptr) return "nobody is left";
    if (problem_.empty()) problem_ = check_events(*reference->game);
    return problem_.empty() ? check_commands(*reference->game, (*reference)->frame()) : problem_;
}

Result<std::optional<Frame>> first_bad_frame(const Bytes& recording) {
    const Result<Replay> replay = Replay::from_bytes(recording);
    if (!replay) return replay.error();
    if (!replay->complete()) return Error{"the replay is incomplete", ErrorCode::damaged};
    const Engine engine{factory_of<Tally>()};
    const Result<Verdict> verdict = verify(*replay, engine);
    if (!verdict) return verdict.error();
    if (verdict->ok()) return std::nullopt;
    Result<Playback> playback = Playback::open(*replay, engine);
    while (playback->step() != nullptr) continue;
    if (!playback->status()) return playback->status().error();
    return verdict->first_bad_frame;
}

}  // namespace lockstow::test
