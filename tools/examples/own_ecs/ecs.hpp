#pragma once

#include <lockstow/sim/core/vec2.hpp>

#include <map>

// Stands for the ECS that a game already has. It knows nothing of stores, sessions or replays.

namespace ecs {

using Entity = std::uint32_t;

struct Transform {
    lockstow::Vec2 position;

    LOCKSTOW_SERIALIZE(position)
};

struct Health {
    std::uint32_t points = 10;
    std::uint32_t regeneration = 1;

    LOCKSTOW_SERIALIZE(points, regeneration)
};

struct Registry {
    std::map<Entity, Transform> transforms;
    std::map<Entity, Health> healths;

    LOCKSTOW_SERIALIZE(transforms, healths)
};

}  // namespace ecs
