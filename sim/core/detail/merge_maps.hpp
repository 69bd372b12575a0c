#pragma once

namespace lockstow {

/// Calls `visit(key, a's value, b's value)` for every key of two ordered maps, with null for a side that lacks it.
template <class Map, class Visit>
void merge_maps(const Map& a, const Map& b, Visit visit) {
    auto left = a.begin();
    auto right = b.begin();
    while (left != a.end() || right != b.end()) {
        const bool in_a = left != a.end() && (right == b.end() || !(right->first < left->first));
        const bool in_b = right != b.end() && (left == a.end() || !(left->first < right->first));
        visit(in_a ? left->first : right->first, in_a ? &left->second : nullptr, in_b ? &right->second : nullptr);
        if (in_a) ++left;
        if (in_b) ++right;
    }
}

}  // namespace lockstow
