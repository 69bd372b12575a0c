#include <lockstow/net/detail/inputs/running_hash.hpp>
#include <lockstow/net/detail/inputs/timeline.hpp>
#include <lockstow/net/detail/messages.hpp>
#include <lockstow/replay/detail/format/compress.hpp>
#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>

namespace lockstow::net {

// The rings hold eight times the history: up to three ahead of the confirmed frame, and four behind it for observers.
Timeline::Timeline(Game& game, const MatchSetup& setup, const SessionSettings& settings, SessionStats& stats)
    : game_(game),
      store_(game.store()),
      setup_(setup),
      settings_(settings),
      stats_(stats),
      running_hashes_(std::bit_ceil(8 * settings.history_frames)),
      inputs_(setup.players, static_cast<std::uint32_t>(running_hashes_.size()), game.info().input_style),
      confirmed_(store_.frame()),
      first_needed_(confirmed_),
      settled_(confirmed_),
      settled_hash_(store_.hash()),
      told_(confirmed_) {
    // What has been written since the game was made belongs to the starting state, where no rollback undoes it.
    store_.start(confirmed_);
    store_.keep_history(settings.history_frames);
    inputs_.reset(confirmed_);
    restart_running_hash(settled_hash_);
}

Frame Timeline::oldest() const { return confirmed_ - std::min(confirmed_ - first_, 4 * settings_.history_frames); }

LOCKSTOW_INLINE Inputs Timeline::gather(Frame frame) {
    for (Player seat; seat.value < setup_.players; ++seat.value) seats_[seat.value] = inputs_.at(seat, frame);
    return std::span<const Input>(seats_.data(), setup_.players);
}

LOCKSTOW_INLINE void Timeline::guess_inputs(Frame now) {
    for (Player seat; seat.value < setup_.players; ++seat.value) {
        const Frame end = inputs_.end(seat);
        if (now >= end && inputs_.is_open(seat)) {
            scratch_.clear();
            const ByteSpan last = end.value == 0 ? ByteSpan{} : inputs_.at(seat, end - 1).bytes;
            const bool own_guess = game_.predict(seat, last, scratch_) && scratch_.size() <= max_input_size;
            inputs_.guess(seat, now, own_guess ? scratch_.span() : inputs_.expected(seat, end));
        }
    }
}

void Timeline::run_frame() {
    const Frame now = frame();
    InputSizes sizes;
    try {
        guess_inputs(now);
        game_.advance_predicted({gather(now).seats(), &sizes});
    } catch (...) {
        // The store is back before this frame. In a rollback, it is as if the frames after it had never been run.
        undone_frames_ += inputs_.undo_from(now);
        events_.rewind(now);
        throw;
    }
    events_.record(store_);
    if (sizes.expected != 0) note_wrong_size(now, sizes);
    result_ = store_.logs_of(now).result;
}

void Timeline::note_wrong_size(Frame now, const InputSizes& sizes) {
    const auto first = static_cast<std::uint8_t>(std::countr_one(sizes.fitting | wrongly_sized_));
    if (first >= setup_.players || wrong_size_) return;
    wrongly_sized_ |= 1U << first;
    wrong_size_ = {Player{first}, now, seats_[first].bytes.size(), sizes.expected};
}

void Timeline::run_until(Frame last) {
    while (frame() < last && !result_) run_frame();
    // The match may now end sooner than it was predicted to.
    if (frame() < last) inputs_.undo_from(frame());
}

void Timeline::rewind(Frame to) {
    if (to != frame()) result_.reset();
    LOCKSTOW_ASSERT(store_.rewind(to));
}

void Timeline::advance() {
    if (result_) return;
    run_frame();
    inputs_.set_used(frame());
    confirm();
    trim_history();
}

void Timeline::reconcile() {
    if (const Frame wrong = std::max(inputs_.take_first_mispredicted(), confirmed_); wrong < frame()) {
        const Frame reached = frame();
        rewind(wrong);
        ++stats_.rollbacks;
        stats_.rolled_back_frames += reached - wrong;
        run_until(reached);
    }
    confirm();
}

void Timeline::confirm() {
    if (confirmed_ >= frame()) return;
    for (const Frame last = std::min(inputs_.known(), frame()); confirmed_ < last;) {
        const ConfirmedFrame done{confirmed_, gather(confirmed_), store_.hash_of(confirmed_)};
        const Hash extended =
            extend_running_hash(scratch_, running_hash(confirmed_), done, store_.logs_of(confirmed_).result);
        ++confirmed_;
        running_hashes_[confirmed_.value & (running_hashes_.size() - 1)] = extended;
        recording_.record(done.frame, done.inputs);
    }
}

void Timeline::settle(Frame frame) {
    for (const Frame last = std::min(frame, confirmed_); settled_ < last;) {
        const Frame done = settled_;
        ++settled_;
        settled_hash_ = store_.hash_of(done);
        if (done < told_) continue;
        told_ = settled_;
        events_.confirm(done);
        if (settings_.on_confirmed) settings_.on_confirmed({done, gather(done), settled_hash_});
    }
}

void Timeline::drop_predictions() {
    events_.rewind(confirmed_);
    rewind(confirmed_);
    inputs_.cut(confirmed_);
}

void Timeline::trim_history() {
    const std::uint32_t kept = depth_.frames_to_keep(frame(), frame() - first_needed_);
    store_.forget_before(frame() - std::min(kept, frame().value));
}

Status Timeline::load(ByteSpan compressed, Frame of, const std::optional<MatchResult>& result) {
    const std::optional<Bytes> state = decompress(compressed, max_snapshot_size);
    if (!state) return Error{"it is damaged or too large", ErrorCode::damaged};
    const auto parts = detail::open_snapshot(*state);
    if (parts && parts->header.frames_run.next() != of) return Error{"it is of another frame", ErrorCode::damaged};
    if (Status loaded = store_.load(*state); !loaded) return loaded;
    confirmed_ = first_needed_ = settled_ = of;
    settled_hash_ = store_.hash();
    told_ = std::max(told_, of);
    result_ = result;
    inputs_.set_used(of);
    events_.restart(told_);
    recording_.resync();
    return {};
}

void Timeline::restart_running_hash(Hash running_hash) {
    first_ = confirmed_;
    running_hashes_[confirmed_.value & (running_hashes_.size() - 1)] = running_hash;
}

std::optional<StoredFrame> Timeline::evidence(Frame of) {
    if (of < std::max(store_.oldest_frame(), oldest()) || of >= confirmed_) return std::nullopt;
    return StoredFrame::of(store_, of, gather(of));
}

void Timeline::open_recorder() {
    reconcile();
    const Frame reached = frame();
    rewind(confirmed_);
    recording_.start(game_, setup_);
    run_until(reached);
}

}  // namespace lockstow::net
