#pragma once

#include <sim/core/sample_state.hpp>

namespace lockstow::fuzz {

/// Tables of every shape, beside a plain struct and a cereal object that has each kind of container.
class MixedState {
public:
    MixedState();
    ~MixedState();
    MixedState(const MixedState&) = delete;
    MixedState& operator=(const MixedState&) = delete;

    Store& store() { return tables_.store; }
    /// Changes them all, and ends the frame.
    Hash play_frame();

private:
    struct Arena;

    test::SampleState tables_;
    std::unique_ptr<Arena> arena_;
};

}  // namespace lockstow::fuzz
