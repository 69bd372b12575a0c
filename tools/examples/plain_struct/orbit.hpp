#pragma once

#include <cmath>
#include <cstdint>

// A game as it might stand after its time with another rollback library. It knows nothing of Lockstow.

struct Ship {
    double x, y, speed_x, speed_y, heading;
    int fuel;
};

struct Orbit {
    Ship ships[4];
    double gravity;
};

inline void start_orbit(Orbit& orbit) {
    orbit.gravity = 0.001;
    double x = 100;
    for (Ship& ship : orbit.ships) {
        ship.x = x += 50;
        ship.speed_y = 2;
        ship.fuel = 1000;
    }
}

/// Bit 0 of `buttons` turns, and bit 1 thrusts.
inline void steer(Ship& ship, std::uint8_t buttons) {
    if ((buttons & 1U) != 0) ship.heading += 0.05;
    if ((buttons & 2U) == 0 || ship.fuel == 0) return;
    --ship.fuel;
    ship.speed_x += 0.1 * std::cos(ship.heading);
    ship.speed_y += 0.1 * std::sin(ship.heading);
}

inline void fly(Orbit& orbit) {
    for (Ship& ship : orbit.ships) {
        ship.x += ship.speed_x -= orbit.gravity * ship.x;
        ship.y += ship.speed_y -= orbit.gravity * ship.y;
    }
}
