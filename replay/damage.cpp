#include <lockstow/replay/damage.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow {

std::optional<FrameSpan> Damage::loss_at(Frame frame) const {
    const auto found =
        std::find_if(lost.begin(), lost.end(), [&](const FrameSpan& span) { return span.contains(frame); });
    return found != lost.end() ? std::optional(*found) : std::nullopt;
}

std::string Damage::text() const {
    std::string lines;
    const auto list = [&](const char* label, const std::vector<FrameSpan>& spans) {
        for (const FrameSpan& span : spans) {
            lines +=
                fmt::format("{}{} to {}", &span == spans.data() ? label : ", ", span.first.value, span.end.value - 1);
        }
        if (!spans.empty()) lines += ".\n";
    };
    list("Lost: frames ", unreadable);
    list("Left out, for want of their state or changes: frames ", detail::spans_without(lost, unreadable));
    if (unknown_from) lines += fmt::format("If it had frames from {} on, they are lost.\n", unknown_from->value);
    return lines.empty() ? "No frame is lost.\n" : lines;
}

std::vector<FrameSpan> detail::spans_without(const std::vector<FrameSpan>& spans,
                                             const std::vector<FrameSpan>& removed) {
    std::vector<FrameSpan> left;
    for (FrameSpan span : spans) {
        for (const FrameSpan& gap : removed) {
            if (gap.first == gap.end || gap.end <= span.first || gap.first >= span.end) continue;
            if (gap.first > span.first) left.push_back({span.first, gap.first});
            span.first = gap.end;
        }
        if (span.first < span.end) left.push_back(span);
    }
    return left;
}

}  // namespace lockstow
