#pragma once

#include <lockstow/net/detail/inputs/mesh.hpp>

namespace lockstow::net {

/// Sets the input delay. In lockstep a late input stops the game, so the delay follows the links. With rollback a
/// change is felt more than a late input is, so the delay is measured and then held.
class DelayChooser {
public:
    DelayChooser(SessionContext& context, const Mesh& mesh) : context_(context), mesh_(mesh) {}

    /// Call it every `tune_interval`, with the time since the last update.
    void tune(Time elapsed);
    /// The next `tune` takes the delay that the last seconds call for.
    void measure_again() { asked_ = true; }

private:
    void follow(std::uint32_t needed);
    void hold(std::uint32_t needed, bool measured, View newest);
    [[nodiscard]] std::uint32_t delay_for(std::uint32_t needed) const;

    SessionContext& context_;
    const Mesh& mesh_;
    Time lower_at_{};
    Time usual_elapsed_{};

    std::uint32_t usual_need_ = 0;  ///< the mean of the last seconds, in 256ths of a frame
    std::uint32_t samples_ = 0;     ///< since the players or the speed changed
    View newest_ = 0;               ///< when the last of the other players came
    std::uint32_t speed_percent_ = 100;
    bool asked_ = true;
};

}  // namespace lockstow::net
