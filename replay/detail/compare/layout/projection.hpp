#pragma once

#include <lockstow/replay/detail/compare/layout/state_follower.hpp>

#include <set>

// A projection rebuilds one old table or object from the new state. Where names do not say how, as after a rename or in
// bytes without names, it starts with every guess that fits a few samples, and each frame rules some out. A guess that
// is left at the end gave the recorded value on every frame.

namespace lockstow::detail {

/// No projection starts with more guesses than this.
inline constexpr std::size_t max_guesses = 1024;

/// Both sides after the same frame. Of a large table it has only the first rows.
struct StateSample {
    StateImage old_state;
    StateImage new_state;
};

/// What one new object was seen to hold, on all frames and not only in samples.
struct ObjectHistory {
    std::vector<std::string> members;  ///< in the order they were first seen
    std::vector<Bytes> states;         ///< some in which it grew, or a byte changed for the first time
    std::vector<bool> changed;         ///< which bytes have
};

/// What guesses are made from.
struct LayoutEvidence {
    std::vector<StateSample> samples;  ///< the first is the start
    bool old_side_has_changes = false;
    std::map<std::string, ObjectHistory> objects;
    /// For each new table of one row, that row before its first write, if it is known.
    std::map<std::string, Bytes> unwritten_rows;
};

/// Whole sentences for people.
struct LayoutNotes {
    bool changed = false;  ///< whether the layouts differ at all
    std::vector<std::string> renames;
    std::vector<std::string> lost;  ///< old values that the new state does not account for
};

class Projection {
public:
    /// What the old table or object added to the state's hash, if a guess is right.
    struct Reading {
        std::size_t guess = 0;
        Hash hash = 0;
    };

    virtual ~Projection() = default;

    /// Call it on every frame. A guess gives no reading if it is ruled out, or if the old side shows it to be wrong.
    virtual std::vector<Reading> read(const StateFollower& old_side, const StateFollower& new_side) = 0;
    /// Rules out the guesses that are not among `readings`.
    void keep(const std::vector<Reading>& readings) {
        live_.clear();
        for (const Reading& reading : readings) live_.insert(reading.guess);
    }
    /// Whether names alone said how to project, so that a wrong reading is a change of behaviour for certain.
    [[nodiscard]] bool certain() const { return certain_; }

protected:
    Projection(std::size_t guesses, bool certain) : certain_(certain) {
        for (std::size_t guess = 0; guess < guesses; ++guess) live_.insert(guess);
    }
    [[nodiscard]] const std::set<std::size_t>& live() const { return live_; }

private:
    std::set<std::size_t> live_;
    bool certain_;
};

using Projections = std::vector<std::unique_ptr<Projection>>;

/// Add a projection for each old table or object that the new state has a place for, and note any other as lost.
void project_tables(const LayoutEvidence& evidence, Projections& projections, LayoutNotes& notes);
void project_objects(const LayoutEvidence& evidence, Projections& projections, LayoutNotes& notes);

}  // namespace lockstow::detail
