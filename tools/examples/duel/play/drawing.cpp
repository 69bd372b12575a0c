#include "drawing.hpp"

#include "font.hpp"

namespace duel {

namespace {

constexpr Colour sky = 0x1B2233;
constexpr Colour hills = 0x242D44;
constexpr Colour stone = 0x3A4460;
constexpr Colour panel = 0x10141F;
constexpr Colour white = 0xEEF1F6;
constexpr Colour grey = 0x98A2B8;
constexpr Colour gold = 0xF2C14E;
constexpr Colour green = 0x6FCF7F;
constexpr Colour skin = 0xEBC9A5;
constexpr Colour wood = 0xB0804A;
constexpr std::array<Colour, 2> side_colours{0xE5534B, 0x4C9AFF};
constexpr std::array<std::string_view, 2> side_names{"red", "blue"};

constexpr float middle = Window::width / 2;
constexpr float floor_y = 410;
constexpr float pixels_a_metre = 54;

float real(Fixed value) { return static_cast<float>(value.raw()) / static_cast<float>(Fixed::raw_one); }
std::string in_milliseconds(std::chrono::microseconds time) { return std::to_string(time.count() / 1000) + " ms"; }

/// `ahead` is 1 for a fighter who faces right, and -1 otherwise.
void draw_fighter(Window& window, const Duel& game, std::size_t side, Vec2 position, float ahead, bool hurt) {
    const Fighter& fighter = game.match().fighters[side];
    const float x = middle + real(position.x) * pixels_a_metre;
    const float y = floor_y - real(position.y) * pixels_a_metre;
    const auto part = [&](float forward, float up, float across, float down, Colour colour) {
        window.fill(x + forward * ahead, y - up, across * ahead, down, colour);
    };
    const Colour cloth = hurt ? white : side_colours[side];
    window.fill(x - 22, floor_y + 2, 44, 5, panel);
    if (fighter.health <= Fixed{}) {
        part(20, 22, -60, 22, cloth);
        part(-42, 22, -22, 22, skin);
        return;
    }
    part(-15, 28, 12, 28, cloth);
    part(3, 28, 12, 28, cloth);
    part(-15, 68, 30, 42, cloth);
    part(-15, 34, 30, 5, panel);
    part(-11, 92, 22, 22, skin);
    part(3, 85, 4, 4, panel);
    if (fighter.guarding) return part(20, 84, 7, 66, gold);

    // Drawn back for the windup, and at its full reach just after the blow.
    const bool strikes = !hurt && fighter.strikes_in == 0 && fighter.stuck_for > 4;
    const bool armed = game.world().driver_slot(fighter.actor).has_value();
    const float reach = real(game.reach(fighter)) * pixels_a_metre - 15;
    const float hand = fighter.strikes_in > 0 ? -8.0F : strikes ? 34.0F : 16.0F;
    if (strikes) part(10, 57, hand - 10, 8, cloth);
    if (armed) {
        const float length = std::max(reach - 40, 8.0F);
        const float blade = length > 80 ? 24 : length;
        part(hand + 6, 56, length - blade, 5, wood);
        part(hand + 6 + length - blade, 57, blade, 7, white);
    }
    part(hand, 59, 11, 11, skin);
}

/// Health, rounds won and the belt, from the middle of the window outwards.
void draw_side(Window& window, const Duel& game, std::size_t side) {
    const Fighter& fighter = game.match().fighters[side];
    const float out = side == 0 ? -1 : 1;
    const float health = std::clamp(real(fighter.health / game.most_health()), 0.0F, 1.0F);
    window.fill(middle + 66 * out, 20, 388 * out, 28, panel);
    window.fill(middle + 70 * out, 24, 380 * health * out, 20, side_colours[side]);
    const std::uint32_t rounds = game.terms() ? game.terms()->rounds_to_win : fighter.wins;
    for (std::uint32_t round = 0; round < std::min(rounds, 9U); ++round) {
        const float from = 66 + 14 * static_cast<float>(round);
        window.fill(middle + from * out, 56, 10 * out, 10, round < fighter.wins ? gold : stone);
    }
    float x = side == 0 ? 26 : middle + 204;
    int key = 0;
    for (const SlotView& slot : game.world().belt(fighter.actor)) {
        window.fill(x, 56, 82, 44, slot.lit ? gold : stone);
        window.fill(x + 2, 58, 78, 40, panel);
        write(window, x + 6, 63, std::to_string(++key), grey);
        if (slot.stack) {
            write(window, x + 6, 82, game.world().content().name(slot.stack->item).substr(0, 6),
                  slot.lit ? gold : white);
            if (slot.stack->count > 1)
                write(window, x + 76, 63, "x" + std::to_string(slot.stack->count), green, Align::right);
        }
        x += 84;
    }
}

}  // namespace

void draw_backdrop(Window& window) {
    window.fill(0, 0, Window::width, floor_y, sky);
    for (int tower = 0; tower < 12; ++tower) {
        const auto tall = static_cast<float>(70 + tower * 53 % 110);
        window.fill(static_cast<float>(tower) * 80 + 4, floor_y - tall, 72, tall, hills);
    }
    window.fill(0, floor_y, Window::width, 18, stone);
    window.fill(0, floor_y + 18, Window::width, Window::height - floor_y - 18, panel);
}

void Stage::draw(Window& window, const Duel& game, Fixed fraction) {
    if (const Frame frame = game.store().frame(); frame != frame_) {
        for (std::size_t side = 0; side < 2; ++side) {
            const bool struck = frame > frame_ && game.match().fighters[side].health < now_.fighters[side].health;
            hurt_frames_[side] = static_cast<std::uint8_t>(struck ? 10 : std::max(hurt_frames_[side] - 1, 0));
        }
        // A seek or a new round is a cut, and not a movement.
        before_ = frame == frame_ + 1 && game.match().round == now_.round ? now_ : game.match();
        frame_ = frame;
    }
    now_ = game.match();
    for (std::size_t side = 0; side < 2; ++side) {
        const Vec2 from = before_.fighters[side].position;
        const Vec2 to = now_.fighters[side].position;
        const Vec2 position{from.x + (to.x - from.x) * fraction, from.y + (to.y - from.y) * fraction};
        const float ahead = to.x <= now_.fighters[1 - side].position.x ? 1 : -1;
        draw_fighter(window, game, side, position, ahead, hurt_frames_[side] > 0);
        draw_side(window, game, side);
    }
    const std::string round = "round " + std::to_string(now_.round);
    write(window, middle, 29, round, white, Align::centre);
    const bool knockout = std::min(now_.fighters[0].health, now_.fighters[1].health) <= Fixed{};
    if (game.in_break()) write(window, middle, 170, knockout ? "knockout" : round, gold, Align::centre, 8);
}

void draw_lobby(Window& window, const Peer& peer) {
    constexpr std::size_t most_rows = 6;
    window.fill(200, 112, 560, 200, panel);
    write(window, middle, 128, peer.outcome.empty() ? "duel" : peer.outcome, gold, Align::centre, 5);
    const std::span<const LobbyPeer> peers = peer.lobby.peers();
    float y = 172;
    for (const LobbyPeer& one : peers.first(std::min(peers.size(), most_rows))) {
        const bool fights = !one.seats.empty() && one.seats[0].value < 2;
        write(window, 220, y, fights ? side_names[one.seats[0].value] : "watches",
              fights ? side_colours[one.seats[0].value] : grey);
        write(window, 320, y, one.name.substr(0, 14) + (&one == peer.lobby.self() ? " (you)" : ""), white);
        write(window, 660, y, in_milliseconds(one.ping), grey, Align::right);
        if (one.ready) write(window, 740, y, "ready", green, Align::right);
        y += 18;
    }
    if (peers.empty()) write(window, middle, 200, name_of(peer.lobby.state()), white, Align::centre);
    const std::string ready = peer.outcome.empty() ? "enter: ready" : "enter: rematch";
    write(window, middle, 290, peers.empty() ? "esc: quit" : ready + "  tab: side  g: greet  esc: quit", grey,
          Align::centre);
    write(window, middle, 518, "arrows: move and jump   z: attack   x: guard   1 2 3: belt", grey, Align::centre);
}

void draw_overlay(Window& window, const Session& session) {
    LinkStats worst;
    for (const LinkStats& link : session.links()) {
        if (link.ping >= worst.ping) worst = link;
    }
    const SessionStats& stats = session.stats();
    const std::string line = "ping " + in_milliseconds(worst.ping) + "   loss " + std::to_string(worst.loss_percent) +
                             "%   delay " + std::to_string(stats.delay_frames) + "   rollbacks " +
                             std::to_string(stats.rollbacks) + " (" + std::to_string(stats.rolled_back_frames) +
                             " frames)";
    write(window, 26, 518, line, green);
    write(window, Window::width - 26, 518, name_of(session.state()), grey, Align::right);
}

void draw_news(Window& window, std::span<const std::string> lines) {
    float y = floor_y + 30;
    for (const std::string& line : lines.last(std::min<std::size_t>(lines.size(), 4))) {
        write(window, 26, y, line, grey);
        y += 17;
    }
}

void draw_replay_bar(Window& window, std::uint32_t frame, std::uint32_t frames, bool paused) {
    constexpr float length = Window::width - 52;
    window.fill(26, 456, length, 10, stone);
    window.fill(26, 456, length * static_cast<float>(frame) / static_cast<float>(std::max(frames, 1U)), 10, gold);
    write(window, 26, 478, "frame " + std::to_string(frame) + " of " + std::to_string(frames), white);
    if (paused) write(window, Window::width - 26, 478, "paused", gold, Align::right);
    write(window, middle, 518, "enter: pause   left, right: 2 seconds   comma, period: a frame   home, end", grey,
          Align::centre);
}

}  // namespace duel
