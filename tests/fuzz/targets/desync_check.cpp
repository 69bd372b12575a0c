#include "target.hpp"

#include <lockstow/net/desync_check.hpp>
#include <lockstow/net/detail/messages.hpp>
#include <lockstow/replay/detail/format/compress.hpp>

#include <formats/yard.hpp>
#include <net/session/tally.hpp>

// An input is one byte that picks the game and the form, and then what a peer says of a match that has desynced: a part
// for each message, or its evidence before that is compressed.

namespace lockstow::fuzz {
namespace {

constexpr std::uint8_t with_objects = 1;
constexpr std::uint8_t as_evidence = 2;
constexpr Frame faulty_frame{3};

/// One machine, after a few frames. Peer 2 has a fault.
struct CheckedPeer {
    CheckedPeer(std::uint8_t form, PeerId self) : other{3 - self.value} {
        const MatchSetup setup = test::Tally::setup(1, InputStyle::held);
        test::Yard* yard = nullptr;
        if ((form & with_objects) != 0) {
            auto made = must(make_game<test::Yard>(setup), "the game is made");
            yard = made.get();
            game = std::move(made);
        } else {
            auto made = std::make_unique<test::Tally>(setup);
            if (self.value == 2) made->fault = faulty_frame;
            game = std::move(made);
        }
        check.emplace(*game, setup, self, std::vector{other}, "");
        for (std::uint8_t pad = 0; pad < 6; ++pad) {
            if (yard != nullptr && self.value == 2 && pad == faulty_frame.value) yard->crates.emplace_back("stray");
            const std::array seats{Input{true, bytes_of(pad)}};
            game->advance({seats});
            check->record({seats});
            check->confirm(Frame{pad});
        }
    }

    PeerId other;
    std::unique_ptr<Game> game;
    std::optional<DesyncCheck> check;
};

/// A `DesyncCheck`'s message, so that evidence can be put in one and taken out.
struct ForgedCheck {
    std::uint32_t protocol = net::protocol_version;
    Frame agreed = faulty_frame;
    Frame first = faulty_frame;
    Bytes digests = Bytes(4);
    net::EvidenceSlices evidence;

    LOCKSTOW_SERIALIZE(protocol, agreed, first, digests, evidence)
};

bool run_desync_check(ByteSpan input) {
    if (input.empty()) return false;
    std::vector<ByteSpan> messages = parts_of(input.subspan(1));
    Bytes forged;
    if ((input[0] & as_evidence) != 0) {
        const Bytes packed = compress(input.subspan(1));
        forged = encoded(ForgedCheck{.evidence = {0, static_cast<std::uint32_t>(packed.size()), 0, packed}});
        messages = {forged};
    }
    CheckedPeer peer(input[0], PeerId{1});
    const Bytes before = peer.game->store().save();
    bool reported = false;
    for (const ByteSpan message : messages) {
        if (const std::optional<Desync> desync = peer.check->receive(peer.other, message)) {
            require(!std::exchange(reported, true), "a desync is given once");
            require(!to_string(*desync).empty(), "a desync prints");
        }
        require(peer.check->message_for(peer.other).size() <= default_packet_size, "a message is in bounds");
    }
    require(peer.game->store().save() == before, "no message changes the game");
    return reported;
}

std::vector<Bytes> desync_check_seeds() {
    std::vector<Bytes> seeds;
    for (const std::uint8_t form : {std::uint8_t{0}, with_objects}) {
        CheckedPeer sound(form, PeerId{1});
        CheckedPeer faulty(form, PeerId{2});
        ByteWriter out;
        out.raw(form);
        Bytes evidence;
        for (int round = 0; round < 3; ++round) {
            const Bytes message = faulty.check->message_for(faulty.other);
            const Bytes slices = decoded<ForgedCheck>(message).value_or(ForgedCheck{}).evidence.bytes;
            if (evidence.empty()) evidence = decompress(slices, net::max_evidence_size).value_or(Bytes());
            out.bytes(message);
            out.bytes(as_bytes(part_end));
            sound.check->receive(sound.other, message);
            faulty.check->receive(faulty.other, sound.check->message_for(sound.other));
        }
        evidence.insert(evidence.begin(), static_cast<std::uint8_t>(form | as_evidence));
        seeds.insert(seeds.end(), {to_bytes(out.span()), evidence});
    }
    return seeds;
}

const Target desync_check_target{"desync_check", run_desync_check, desync_check_seeds};

}  // namespace
}  // namespace lockstow::fuzz
