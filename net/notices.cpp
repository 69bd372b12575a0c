#include <lockstow/net/notices.hpp>
#include <lockstow/replay/detail/compare/differences.hpp>

#include <algorithm>

namespace lockstow {

namespace {

struct NoticeText {
    static std::string at(Frame frame) { return " at frame " + std::to_string(frame.value); }
    static std::string who(Player player) { return "player " + std::to_string(player.value); }
    static std::string who(PeerId peer) { return "peer " + hash_to_string(peer.value); }
    static std::string by(PeerId peer) { return peer ? " by " + who(peer) : ", as the time allowed has run out"; }

    std::string operator()(const PlayerJoined& joined) const {
        return who(joined.player) + " joins" + at(joined.frame);
    }
    std::string operator()(const PlayerLeft& left) const {
        return who(left.player) + " leaves" + at(left.frame) + " (" + who(left.peer) + ", " +
               std::string(name_of(left.reason)) + ")";
    }
    std::string operator()(const HostChanged& changed) const { return who(changed.host) + " is now the host"; }
    std::string operator()(const Paused& paused) const { return "paused" + at(paused.frame) + by(paused.peer); }
    std::string operator()(const Resumed& resumed) const { return "resumed" + at(resumed.frame) + by(resumed.peer); }
    std::string operator()(const SpeedChanged& speed) const {
        return "speed " + std::to_string(speed.percent) + "%" + at(speed.frame) + by(speed.peer);
    }
    std::string operator()(const LinkInterrupted& link) const { return who(link.peer) + " has gone quiet"; }
    std::string operator()(const LinkRestored& link) const { return who(link.peer) + " is back"; }
    std::string operator()(const StateLoaded& loaded) const { return "loaded the match's state" + at(loaded.frame); }
    std::string operator()(const CommandsLost& lost) const {
        if (lost.commands.empty()) return "back in the match, with no commands lost";
        return "commands lost: " + std::to_string(lost.commands.size());
    }
    std::string operator()(const CutOff& cut) const { return "cut off: " + cut.reason; }
    std::string operator()(const RecordingFailed& failed) const { return "recording has stopped: " + failed.reason; }

    std::string operator()(const WrongInputSize& wrong) const {
        return "the input of " + who(wrong.player) + at(wrong.frame) + " has a size of " + std::to_string(wrong.size) +
               ", but the game reads a type of size " + std::to_string(wrong.expected) + ", and so gets zeros";
    }

    std::string operator()(const AuditFault& fault) const {
        return "a write to " + fault.table + "[" + std::to_string(fault.key) + "] bypassed its table; found" +
               at(fault.found);
    }

    std::string operator()(const Desync& desync) const {
        constexpr std::size_t fields_shown = 8;
        // Names and values may come from another machine.
        const auto shown = [](const std::optional<std::string>& value) { return value ? printable(*value) : value; };
        std::vector<DifferingField> fields;
        fields.reserve(desync.fields.size());
        for (const FieldDifference& field : desync.fields) {
            fields.push_back(
                {{field.place, printable(field.path), shown(field.a), shown(field.b), field.layout}, {}, {}});
        }
        std::string text = "desync" + at(desync.frame) + "\n" + print_fields(fields, "a", "b", fields_shown);
        text.pop_back();
        const auto add = [&](const std::string& line) { text += "\n  " + printable(line); };
        if (!desync.cause.empty()) add("cause: " + desync.cause);
        if (!desync.explanation.empty()) add("finding: " + desync.explanation);
        for (const PeerId peer : desync.odd_peers) add("odd one out: " + who(peer));
        for (const std::string& file : desync.report_files) add("report: " + file);
        if (!desync.problem.empty()) add(desync.problem);
        return text;
    }
};

}  // namespace

std::string to_string(const Notice& notice) { return std::visit(NoticeText{}, notice); }

std::string printable(std::string_view text) {
    std::string result(text);
    std::replace_if(
        result.begin(), result.end(), [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; }, '?');
    return result;
}

}  // namespace lockstow
