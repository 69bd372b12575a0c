#pragma once

#include <lockstow/scenario/detail/queries.hpp>
#include <lockstow/sim/input/router.hpp>

namespace lockstow::scenario {

/// A case's key router, which `keys` statements drive and `expect keys` asks about.
class Keyboard {
public:
    explicit Keyboard(Stepper& stepper) : stepper_(stepper), router_(stepper.world().content().spec().input) {}

    /// Reads and does what follows `keys`, and gives the number of frames that the statement asks for.
    std::uint64_t read(text::Tokens& in);
    /// Reads what follows `expect keys`, up to the comparison, and answers it.
    Value query(text::Tokens& in) const;

    /// Ends the router's frame, and gives the commands that it fired, as the player of the actor would issue them.
    Result<std::vector<LoggedCommand>> end_frame();
    /// Starts afresh the list of what has fired.
    void forget_fired() { fired_.clear(); }

private:
    Status read_switch(text::Tokens& in, bool enable);
    Status read_binding(text::Tokens& in, bool add);
    Status read_focus(text::Tokens& in);
    void read_keys(text::Tokens& in, bool down, bool up);

    Stepper& stepper_;
    input::Router router_;
    ActorId actor_;
    input::Route route_;  ///< of the last key that went down
    std::vector<input::Fired> fired_;
};

}  // namespace lockstow::scenario
