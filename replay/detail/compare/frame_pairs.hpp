#pragma once

#include <lockstow/replay/reader.hpp>

#include <algorithm>

namespace lockstow::detail {

inline bool same_input(const Input& a, const Input& b) {
    return a.present == b.present && same_bytes(a.bytes, b.bytes);
}

/// Walks two recordings over the frames that both have.
class FramePairs {
public:
    FramePairs(const Replay& first, const Replay& second, Frame from, ReadChanges changes = ReadChanges::no)
        : reader_a_(first, from, changes), reader_b_(second, from, changes) {}

    bool next() {
        a = reader_a_.next();
        b = reader_b_.next();
        while (a != nullptr && b != nullptr && a->frame != b->frame) {
            a->frame < b->frame ? a = reader_a_.next() : b = reader_b_.next();
        }
        return a != nullptr && b != nullptr;
    }
    [[nodiscard]] bool same_inputs() const {
        return std::equal(a->inputs.begin(), a->inputs.end(), b->inputs.begin(), b->inputs.end(), same_input);
    }
    [[nodiscard]] Status status() const { return reader_a_.status() ? reader_b_.status() : reader_a_.status(); }

    const RecordedFrame* a = nullptr;
    const RecordedFrame* b = nullptr;

private:
    FrameReader reader_a_;
    FrameReader reader_b_;
};

}  // namespace lockstow::detail
