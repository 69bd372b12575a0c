#include <lockstow/net/detail/messages.hpp>

namespace lockstow::net {

namespace {

/// Writes what `encode` does, but for the bytes of a long snapshot.
struct SnapshotSkipper {
    ByteWriter& out;
    SharedPart skipped;

    template <class... Fields>
    void operator()(const Fields&... fields) {
        (add(fields.value), ...);
    }
    template <class T>
    void add(const T& value) {
        if constexpr (std::is_same_v<T, Welcome> || std::is_same_v<T, Evidence> || std::is_same_v<T, Commit> ||
                      std::is_same_v<T, DesyncVerdict>) {
            const_cast<T&>(value).serialize(*this);
        } else {
            encode(out, value);
        }
    }
    void add(const std::optional<DesyncVerdict>& verdict) {
        encode(out, verdict.has_value());
        if (verdict) add(*verdict);
    }
    void add(const SharedBytes& snapshot) {
        if (snapshot.size() <= max_small_message_size) return encode(out, snapshot);
        out.varint(snapshot.size());
        skipped = {out.size(), snapshot};
    }
};

}  // namespace

void write_message(ByteWriter& out, const Message& message) { encode(out, message); }

SharedPart write_without_snapshot(ByteWriter& out, const Message& message) {
    SnapshotSkipper skipper{out, {}};
    out.varint(message.index());
    std::visit([&](const auto& body) { skipper.add(body); }, message);
    return std::move(skipper.skipped);
}

std::optional<Message> read_message(ByteSpan bytes) {
    ByteReader in(bytes);
    const std::uint64_t index = in.varint();
    if (const bool greets = index == 0; greets || index == 2) {
        static_assert(std::is_same_v<std::variant_alternative_t<2, Message>, AskSetup>);
        std::uint32_t protocol = 0;
        decode(in, protocol);
        if (in.ok() && protocol != protocol_version) return greets ? Message(Hello{protocol}) : AskSetup{protocol};
    }
    return decoded<Message>(bytes);
}

Status compare_protocols(std::uint32_t theirs) {
    if (theirs == protocol_version) return {};
    return Error{"the protocol differs: the host has " + std::to_string(protocol_version) + ", you have " +
                     std::to_string(theirs),
                 ErrorCode::refused};
}

const char* dismissal_text(LeaveReason reason) {
    if (reason == LeaveReason::sent_away) return "the host has sent this peer away";
    if (reason == LeaveReason::too_slow) return "this peer was too slow, and held the match up";
    return "the others have dropped this peer";
}

Status compare_terms(const Terms& host, const Terms& joiner) {
    std::optional<Error> first;
    const auto compare = [&](const std::string& what, const std::string& here, const std::string& there) {
        if (!first && here != there)
            first = Error{what + " differs: the host has " + here + ", you have " + there, ErrorCode::refused};
    };
    const auto compare_numbers = [&](const std::string& what, std::uint64_t here, std::uint64_t there) {
        compare(what, std::to_string(here), std::to_string(there));
    };
    const auto style = [](const Terms& terms) { return terms.held_input ? "held" : "commands"; };
    compare("the game", host.game, joiner.game);
    compare_numbers("the rules version", host.rules_version, joiner.rules_version);
    const auto build = [](const Terms& terms) { return terms.build ? '"' + *terms.build + '"' : "no such state"; };
    compare("this game's state is for one build, and the build", build(host), build(joiner));
    compare("the content", hash_to_string(host.content), hash_to_string(joiner.content));
    const auto rate = [](FrameRate of) {
        return std::to_string(of.frames) + (of.seconds == 1 ? "" : "/" + std::to_string(of.seconds));
    };
    compare("the frame rate", rate(host.frame_rate), rate(joiner.frame_rate));
    compare("the input style", style(host), style(joiner));
    compare_numbers("the number of players", host.players, joiner.players);
    compare_numbers("the seed", host.seed, joiner.seed);
    compare("the hash of the settings", hash_to_string(host.settings), hash_to_string(joiner.settings));
    compare_numbers("the setting history_frames", host.history_frames, joiner.history_frames);
    return first ? Status(*first) : Status();
}

}  // namespace lockstow::net
