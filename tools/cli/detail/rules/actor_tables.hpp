#pragma once

#include <lockstow/cli/detail/report/timeline.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <set>

namespace lockstow::cli::report {

/// The tables from which actor_drawing.js draws actors. Stacks and other actors are given by id, and 0 is none.
class ActorTables {
public:
    /// The parts of an actor that may have changed, besides its owner.
    struct Parts {
        bool all = false;
        bool gear = false;  ///< its hands, belt and hotbars
        bool dealings = false;
        std::vector<StackId> stacks;
    };

    ActorTables(const Content& content, Timeline& out);

    /// Brings an actor's rows up to date, or erases them if it is gone.
    void write(const text::Vocabulary& words, ActorId actor, const Parts& parts);
    /// Every actor that has rows.
    [[nodiscard]] std::vector<ActorId> actors() const;

private:
    [[nodiscard]] PageTable::Cells cells_of(const text::Vocabulary& words, const StackView& stack);
    void write_stacks(const text::Vocabulary& words, ActorId actor, const Parts& parts);
    void write_gear(const text::Vocabulary& words, ActorId actor);
    void write_dealings(const text::Vocabulary& words, ActorId actor);
    /// These write a definition the first time that it is needed, since most of a large catalogue never is.
    void define(const text::Vocabulary& words, ItemId id);
    void define(const text::Vocabulary& words, ContainerId id);

    PageTable items_;
    PageTable containers_;
    PageTable actors_;
    PageTable stacks_;
    PageTable active_slots_;
    PageTable hands_;
    PageTable belts_;
    PageTable openings_;
    PageTable trades_;
    std::set<std::string_view> places_;
    std::set<ItemId> defined_items_;
    std::set<ContainerId> defined_containers_;
    std::map<ActorId, Player> owners_;  ///< of the actors that have rows
};

}  // namespace lockstow::cli::report
