#pragma once

#include <lockstow/scenario/detail/random_player.hpp>
#include <lockstow/sim/rules/world_game.hpp>

namespace lockstow {

/// `MatchSetup::settings` for a `RulesGame`. Empty settings are the defaults.
struct RulesSettings {
    /// Player 0's input is a frame's `FrameLogs::commands`, run exactly as logged. Scenarios are recorded like this,
    /// and any game's command track is played like this. Otherwise each player's input is a list of commands.
    bool scripted = false;
    bool cheats = false;
    /// Frame 0 spawns this many actors for random play, shared out among the players.
    std::uint32_t actors = 0;
    WorldLimits limits;
    /// What those actors are and get; by default, the content's. With a spawn list, other content opens with the same
    /// commands, so only a change that matters to the match changes it. It follows the other fields, if there is one.
    std::optional<SpawnList> spawn_list;

    LOCKSTOW_SERIALIZE(scripted, cheats, actors, limits)
    /// The bytes to put in `MatchSetup::settings`.
    [[nodiscard]] Bytes to_bytes() const;
    /// Reads them back, as from a recording's header.
    static Result<RulesSettings> from_bytes(ByteSpan bytes);
};

/// The game that is the rules alone. Its content is TOML text.
class RulesGame final : public WorldGame {
public:
    static constexpr std::string_view id = "lockstow.rules";

    /// Parses the setup's content and settings, and makes the game. Use it for a setup from a recording or a peer.
    static Result<std::unique_ptr<RulesGame>> create(const MatchSetup& setup);
    /// Bytes for `MatchSetup::settings` under which `random_input` plays every verb, for this many actors. Given the
    /// content's text, they hold its spawn list.
    static Bytes random_play_settings(std::uint32_t actors, std::string_view content = {});

    /// For content that is parsed already. It must be the same as `setup.content`.
    RulesGame(ContentPtr content, const MatchSetup& setup, const RulesSettings& settings);

    [[nodiscard]] GameInfo info() const override;
    void step(const Inputs& inputs) override;
    bool random_input(Player player, Random& random, Fixed rate, ByteWriter& out) override;
    [[nodiscard]] std::optional<std::vector<ByteSpan>> split_input(ByteSpan input) const override;
    [[nodiscard]] std::optional<std::string> print_input(ByteSpan input) const override;
    [[nodiscard]] Result<Bytes> parse_input(std::string_view text) const override;

private:
    /// The next command or transaction of an input.
    bool read_entry(ByteReader& in, LoggedCommand& entry) const;
    void write_together(ByteWriter& out, const std::vector<Command>& commands) const;

    RulesSettings settings_;
    bool takes_orders_;  ///< in random play with dealings, an input may ask for a transaction
};

}  // namespace lockstow
