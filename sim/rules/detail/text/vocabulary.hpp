#pragma once

#include <lockstow/sim/rules/text/tokens.hpp>
#include <lockstow/sim/rules/world.hpp>

#include <limits>

namespace lockstow::text {

/// The words that begin a line of a scenario, and so cannot be an actor's name there.
inline constexpr auto keywords = std::to_array<std::string_view>(
    {"audit",   "by",       "case",           "cheats",   "content", "despawn", "end",
     "expect",  "format",   "game",           "keys",     "lay",     "limit",   "place",
     "players", "remember", "remove-spawner", "scatter",  "seed",    "set",     "settle",
     "spawn",   "start",    "timers",         "together", "wait"});
/// Whether it is one of those, or `in` or `of`.
bool is_keyword(std::string_view word);

/// Turns the parts of commands into words and back, with the names of one world. Whatever is printed reads back as
/// the same value: an id without a name is `$` and its hex digits, and no id is `-`.
///
/// It remembers the names that it has learned, even once their actors are gone, so do not keep it across a rewind or a
/// load.
class Vocabulary {
public:
    enum class ActorNames : std::uint8_t {
        distinct,  ///< no two actors print alike
        as_given,  ///< for text that only people read
    };

    explicit Vocabulary(const World& world, ActorNames names = ActorNames::distinct)
        : world_(world), actor_names_(names) {}

    [[nodiscard]] const World& world() const { return world_; }

    /// Takes note of the names of new actors. Call it after a spawn, to know the name even once the actor is gone.
    void learn_actors() const;
    /// Hears of each trait that is read which no item declares, and of each stat that looks misspelt. Empty turns that
    /// off.
    void on_warning(std::function<void(const std::string&)> warn) { warn_ = std::move(warn); }
    /// Lets `load` name these bytes.
    void keep_save(const std::string& name, Bytes save) { saves_[name] = std::move(save); }

    /// Its name, unless that is no plain word or a later actor has it too; else as `actor7`.
    [[nodiscard]] std::string print(ActorId actor) const;
    [[nodiscard]] std::string print(const Address& address) const;
    [[nodiscard]] std::string print(const StackRef& stack) const;
    [[nodiscard]] std::string print(const Target& target) const;
    /// `in bag of chest`.
    [[nodiscard]] std::string print(const Within& within) const;
    [[nodiscard]] static std::string print(Player player);
    template <Identifier NameId>
    [[nodiscard]] std::string print_name(NameId id) const {
        return print_name(NameId::domain, id.value);
    }

    ActorId read_actor(Tokens& in) const;
    Address read_address(Tokens& in) const;
    StackRef read_stack(Tokens& in) const;
    /// The first word of a stack, which a count may follow.
    StackName read_stack_name(Tokens& in) const;
    /// Any `in STACK`s and `of ACTOR` that are next.
    Within read_within(Tokens& in) const;
    Target read_target(Tokens& in) const;
    Bytes read_save(Tokens& in) const;
    static Player read_player(Tokens& in);
    /// The name of a definition. A trait or a stat need not be in the content.
    template <Identifier NameId>
    NameId read_name(Tokens& in) const {
        using Number = decltype(NameId::value);
        const std::uint64_t named = id_of<NameId>(in.peek()).value;
        return NameId{static_cast<Number>(read_name(in, NameId::domain, named, std::numeric_limits<Number>::max()))};
    }

private:
    /// `name` is in lower case.
    [[nodiscard]] ActorId latest_named(const std::string& name) const;
    [[nodiscard]] std::string print_name(std::string_view domain, std::uint64_t id) const;
    std::uint64_t read_name(Tokens& in, std::string_view domain, std::uint64_t named, std::uint64_t most) const;
    [[nodiscard]] std::string followed_by(std::string name, const Within& within) const;
    std::uint32_t read_slot(Tokens& in, const ContainerSpec* container) const;

    const World& world_;
    std::function<void(const std::string&)> warn_;
    ActorNames actor_names_;
    mutable std::uint32_t learned_ = 0;  ///< the highest id whose name was looked up
    mutable std::map<ActorId, std::string> names_;
    mutable std::map<std::string, ActorId, std::less<>> actors_;  ///< the latest with each name
    std::map<std::string, Bytes, std::less<>> saves_;
};

}  // namespace lockstow::text
