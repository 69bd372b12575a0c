#include <lockstow/cli/net/detail/terminal/curses/terminal_game.hpp>

#include <fmt/format.h>

#include <algorithm>

// The terminal game's screen.

namespace lockstow::cli::net {

namespace {

constexpr int log_rows = 3;
constexpr int min_panel_columns = 36;
constexpr std::size_t max_link_rows = 3;

}  // namespace

void TerminalGame::log(std::string_view text) {
    for (std::size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
        end = std::min(text.find('\n'), text.size());
        log_.emplace_back(text.substr(0, end));
        if (log_.size() > log_rows) log_.pop_front();
    }
}

void TerminalGame::show() {
    const auto now = std::chrono::steady_clock::now();
    if (now < draw_at_) return;
    draw_at_ = now + std::chrono::milliseconds(33);
    screen_->wipe();
    draw();
    screen_->present();
}

std::string TerminalGame::name_of(const StackView& stack) const {
    const std::string_view item = world_.content().name(stack.item);
    return stack.count == 1 ? std::string(item) : fmt::format("{}*{}", item, stack.count);
}

void TerminalGame::draw() {
    const int width = screen_->width();
    const int height = screen_->height();
    const SessionStats& stats = session_.stats();
    const bool cut_off = session_.state() == SessionState::cut_off;
    screen_->write(0, 0, width,
                   fmt::format("{}  frame {}  delay {}  rollbacks {}  stalls {}",
                               session_.paused() ? "paused" : lockstow::name_of(session_.state()),
                               session_.frame().value, stats.delay_frames, stats.rollbacks, stats.stalled_frames),
                   Look::bold);
    int row = 1;
    if (cut_off) screen_->write(row++, 0, width, session_.reason() + ": r rejoins, f plays on apart");
    // An invitation is of use only whole.
    const auto columns = static_cast<std::size_t>(std::max(width, 1));
    for (std::size_t at = 0; !cut_off && at < invitation_.size(); at += columns)
        screen_->write(row++, 0, width, invitation_.substr(at, columns));
    row = draw_links(row) + 1;

    // One's own player stays on the left, and the others take turns if they do not all fit.
    std::vector<Player> players;
    for (Player player; player.value < world_.settings().players; ++player.value) players.push_back(player);
    const auto others = std::stable_partition(players.begin(), players.end(), [&](Player player) {
        return !session_.players().empty() && player == session_.players().front();
    });
    if (const auto count = static_cast<std::size_t>(players.end() - others); count != 0) {
        std::rotate(others, others + static_cast<std::ptrdiff_t>(first_shown_ % count), players.end());
    }
    const int panels = std::clamp(width / min_panel_columns, 1, static_cast<int>(players.size()));
    const int bottom = height - log_rows - 3;
    for (int panel = 0; panel < panels; ++panel) {
        draw_player(players[static_cast<std::size_t>(panel)], row, bottom, panel * (width / panels),
                    width / panels - 2);
    }

    row = bottom + 1;
    for (const std::string& line : log_) screen_->write(row++, 0, width, line);
    screen_->write(height - 2, 0, width, "1-9 belt  left/right cycle  x drop held  g pick up  p pause  q quit",
                   Look::dim);
    screen_->write(height - 1, 0, width, "up/down choose: a assign  e equip  u use  d drop  |  tab other players",
                   Look::dim);
}

int TerminalGame::draw_links(int row) {
    std::vector<LinkStats> links = session_.links();
    std::stable_sort(links.begin(), links.end(),
                     [](const LinkStats& a, const LinkStats& b) { return a.ping > b.ping; });
    links.resize(std::min(links.size(), max_link_rows));
    for (const LinkStats& link : links) {
        screen_->write(row++, 0, screen_->width(),
                       fmt::format("{} {:.8}  ping {} ms  jitter {} ms  loss {}%  ahead {:+.1f}  {}",
                                   link.peer == session_.host() ? "host" : "peer", hash_to_string(link.peer.value),
                                   link.ping.count() / 1000, link.jitter.count() / 1000, link.loss_percent,
                                   static_cast<double>(link.frames_ahead.raw()) / Fixed::raw_one,
                                   link.relayed ? "relayed" : "direct"));
    }
    return row;
}

void TerminalGame::draw_player(Player player, int top, int bottom, int left, int columns) {
    int row = top;
    const auto line = [&](const std::string& text, Look look = Look::plain) {
        if (row < bottom) screen_->write(row++, left, columns, text, look);
    };
    const ActorId actor = actor_of(player);
    const bool own = actor && actor == own_actor();
    const std::string_view kind = actor ? world_.content().name(world_.actor(actor)->kind) : "no actor yet";
    line(fmt::format("Player {}{}: {}", player.value, own ? " (you)" : "", kind), Look::bold);
    if (!actor) return;

    std::string hands;
    for (const StackView& stack : world_.stacks(actor)) {
        if (stack.drawn) hands += " " + name_of(stack);
    }
    line("hands" + (hands.empty() ? " -" : hands) + (world_.actor(actor)->step ? " (reaching)" : ""));
    int key = 0;
    for (const SlotView& slot : world_.belt(actor)) {
        ++key;
        line(fmt::format("{:5} {} {}{}", key == 1 ? "belt" : "", key, slot.stack ? name_of(*slot.stack) : "-",
                         slot.stack && slot.stack->waiting ? " (waiting)" : ""),
             slot.lit ? Look::selected : Look::plain);
    }

    const std::vector<StackView> pack = pack_of(actor);
    const std::size_t cursor = own && !pack.empty() ? std::min(cursor_, pack.size() - 1) : 0;
    const auto room = static_cast<std::size_t>(std::max(bottom - row, 1));
    const std::size_t first = cursor + 1 - std::min(cursor + 1, room);
    for (std::size_t i = first; i < pack.size(); ++i) {
        const bool chosen = own && i == cursor;
        const bool heads = i == first || pack[i].container != pack[i - 1].container;
        line(fmt::format("{:6.6}{} {}", heads ? world_.content().name(pack[i].container) : "", chosen ? '>' : ' ',
                         name_of(pack[i])),
             chosen ? Look::bold : Look::plain);
    }
}

}  // namespace lockstow::cli::net
