#include <lockstow/cli/detail/report/painter.hpp>
#include <lockstow/cli/detail/report/state_walk.hpp>
#include <lockstow/cli/detail/verbs/verbs.hpp>
#include <lockstow/cli/main.hpp>
#include <lockstow/replay/detail/compare/frame_pairs.hpp>
#include <lockstow/replay/detail/format/compress.hpp>

#include <fmt/format.h>

#include <algorithm>

#include "report_page.hpp"

namespace lockstow::cli::report {
namespace {

/// What a browser may have to hold, once it has unpacked the page.
constexpr std::uint64_t max_unpacked_bytes = std::uint64_t{512} << 20U;

/// Points in time, counted in frames run, with both ends included: `first` is the state before frame `first`.
struct Span {
    Frame first;
    Frame last;
};

/// Where two recordings hold different hashes.
Result<std::vector<Span>> differing_spans(const Replay& a, const Replay& b) {
    std::vector<Span> spans;
    const Frame first = std::max(a.first_frame(), b.first_frame());
    if (a.first_frame() == b.first_frame() && a.header().start_hash != b.header().start_hash)
        spans.push_back({first, first});
    detail::FramePairs pairs(a, b, first);
    while (pairs.next()) {
        if (pairs.a->hash == pairs.b->hash) continue;
        const Frame frame = pairs.a->frame;
        if (spans.empty() || spans.back().last != frame) spans.push_back({frame + 1});
        spans.back().last = frame + 1;
    }
    if (const Status read = pairs.status(); !read) return read.error();
    return spans;
}

/// `text` with each mention of the recording's path cut down to the file's name, since a page gets passed around.
std::string without_folder(std::string text, const Replay& replay) {
    const std::string& path = replay.name();
    const std::size_t folder_size = path.find_last_of("/\\") + 1;
    for (std::size_t at = text.find(path); folder_size != 0 && at != std::string::npos; at = text.find(path, at))
        text.erase(at, folder_size);
    return text;
}

Span whole_span(const std::vector<Replay>& replays) {
    return {std::min(replays.front().first_frame(), replays.back().first_frame()),
            std::max(replays.front().end_frame(), replays.back().end_frame())};
}

Json to_json(const Span& span) { return Json::list().add(span.first.value).add(span.last.value); }

/// Builds the page's data, one recording at a time.
class PageBuilder {
public:
    PageBuilder(const Call& call, const Span& window) : call_(call), window_(window) {}

    Status add_side(const Replay& replay) {
        Span held{std::max(window_.first, replay.first_frame()), std::min(window_.last, replay.end_frame())};
        const Damage* const damage = replay.damage();
        Json lost = Json::list();
        for (const FrameSpan& span : damage != nullptr ? damage->lost : std::vector<FrameSpan>{}) {
            if (span.end <= replay.first_frame()) continue;
            lost.add(Json::list().add(span.first.value).add(span.end.value));
            if (span.first < held.first && held.first <= span.end) held.first = span.end + 1;
        }
        Timeline timeline;
        std::string remark;
        if (held.first <= held.last) {
            if (Status walked = walk(replay, held, timeline, remark); !walked) return walked;
        }
        if (damage != nullptr) {
            remark += (remark.empty() ? "" : " ") + ("This recording is damaged. " + damage->text());
        }
        Json keyframes = Json::list();
        for (const Keyframe& keyframe : replay.keyframes()) keyframes.add(keyframe.frames_run.value);
        used_bytes_ += timeline.unpacked_bytes();
        sides_.add(Json::object()
                       .set("name", without_folder(replay.name(), replay))
                       .set("game", replay.header().game.id)
                       .set("complete", replay.complete())
                       .set("remark", without_folder(remark, replay))
                       .set("lost", std::move(lost))
                       .set("first", held.first.value)
                       .set("last", held.last.value)
                       .set("keyframes", std::move(keyframes)));
        timelines_.push_back(std::move(timeline).finish());
        return {};
    }

    /// Writes the page, and gives its size.
    Result<std::uint64_t> write(Sink& sink, const Span& whole, const std::vector<Span>& differing, FrameRate rate) {
        Json spans = Json::list();
        for (const Span& span : differing) spans.add(to_json(span));
        Json data = Json::object();
        data.set("first", window_.first.value)
            .set("last", window_.last.value)
            .set("recorded", to_json(whole))
            .set("rate", Json::object().set("frames", rate.frames).set("seconds", rate.seconds));
        data.set("differing", std::move(spans)).set("sides", std::move(sides_));

        std::string json;
        // Nothing that came from a file can end the element without a '<'.
        for (const char letter : data.dump()) letter == '<' ? json += "\\u003c" : json += letter;

        ByteWriter unpacked;
        LOCKSTOW_ASSERT(Decompressor().read(as_bytes(page_zst), LOCKSTOW_REPORT_PAGE_SIZE, false, unpacked));
        const std::string_view page = as_text(unpacked.span());
        const std::size_t script = page.find("<script>");
        std::vector<std::string_view> parts{page.substr(0, script)};
        parts.insert(parts.end(), {R"(<script id="data" type="application/json">)", json, "</script>\n"});
        for (const std::string& timeline : timelines_) {
            parts.insert(parts.end(), {R"(<script class="timeline" type="text/plain">)", timeline, "</script>\n"});
        }
        parts.push_back(page.substr(script));
        std::uint64_t size = 0;
        for (const std::string_view part : parts) {
            if (const Status written = sink.write(as_bytes(part)); !written) return written.error();
            size += part.size();
        }
        if (const Status closed = sink.close(); !closed) return closed.error();
        return size;
    }

private:
    Status walk(const Replay& replay, const Span& held, Timeline& timeline, std::string& remark) {
        const Engine& engine = call_.program().engine;
        StateWalk states(replay, engine, timeline);
        if (Status started = states.start(held.first); !started) return started;

        std::unique_ptr<Painter> actors;
        if (const auto& open_painter = call_.program().rules.open_painter) {
            auto opened = open_painter({call_, replay, held.first, states.state(), timeline, remark});
            if (!opened) return opened.error();
            actors = std::move(*opened);
            if (actors) states.leave_commands_to_painter();
        }

        PageTable summary(timeline, "summary", {"unknown", "unfaithful"});
        const auto write_summary = [&] {
            timeline.set_hash(states.hash());
            summary.set(0, 0, {states.unknown_because(), actors && !actors->faithful() ? "true" : ""});
        };
        write_summary();

        std::multimap<Frame, std::string_view> marks;
        for (const Mark& mark : replay.marks()) marks.emplace(std::min(mark.frame + 1, replay.end_frame()), mark.text);
        const ProgressCallback progress = call_.progress(replay.name());
        while (const RecordedFrame* frame = states.step(held.last)) {
            const Frame now = frame->frame + 1;
            if (Status played = actors ? actors->play(*frame, states.commands(), states.state()) : Status{}; !played)
                return played;
            write_summary();
            for (auto [mark, end] = marks.equal_range(now); mark != end; ++mark)
                timeline.add_line(LineKind::mark, 0, mark->second);
            if (used_bytes_ + timeline.unpacked_bytes() > max_unpacked_bytes) {
                return Error{fmt::format("{}: by frame {} the page would unpack to over {} MiB; choose fewer frames "
                                         "with --from and --to",
                                         replay.name(), frame->frame.value, max_unpacked_bytes >> 20U),
                             ErrorCode::over_limit};
            }
            if (progress) progress(now - held.first, held.last - held.first);
        }
        return states.status();
    }

    const Call& call_;
    Span window_;
    Json sides_ = Json::list();
    std::vector<std::string> timelines_;
    std::uint64_t used_bytes_ = 0;
};

Result<Span> chosen_window(const Call& call, const std::vector<Replay>& replays) {
    const Span whole = whole_span(replays);
    Span window = whole;
    if (call.has("--from")) window.first = std::max(whole.first, Frame{call.number<std::uint32_t>("--from")});
    if (call.has("--to")) window.last = std::min(whole.last, Frame{call.number<std::uint32_t>("--to")} + 1);
    if (window.first < window.last || whole.first == whole.last) return window.first < window.last ? window : whole;
    return Error{fmt::format("--from and --to leave none of the recorded frames, which are {} to {}", whole.first.value,
                             whole.last.value - 1),
                 ErrorCode::bad_argument};
}

Result<Report> write_report(const Call& call) {
    const std::string& output = call.text("--output");
    std::vector<std::string> inputs = call.texts("--content");
    const Result<std::vector<Replay>> opened = verbs::open_a_and_b(call);
    if (!opened) return opened.error();
    const std::vector<Replay>& replays = *opened;
    for (const Replay& replay : replays) inputs.push_back(replay.name());
    if (const Status safe = check_not_an_input(output, inputs); !safe) return safe.error();
    if (std::max(replays.front().first_frame(), replays.back().first_frame()) >
        std::min(replays.front().end_frame(), replays.back().end_frame())) {
        return Error{fmt::format("{} and {} have no frame in common", replays.front().name(), replays.back().name()),
                     ErrorCode::bad_argument};
    }
    const Result<Span> window = chosen_window(call, replays);
    if (!window) return window.error();

    Result<std::vector<Span>> differing = std::vector<Span>{};
    if (replays.size() == 2) differing = differing_spans(replays[0], replays[1]);
    if (!differing) return differing.error();
    const Span whole = whole_span(replays);
    std::optional<std::uint32_t> first_bad_frame;
    if (!differing->empty()) first_bad_frame = std::max(differing->front().first, whole.first + 1).value - 1;
    const std::string finding =
        first_bad_frame ? fmt::format("; the recordings first differ at frame {}", *first_bad_frame) : "";

    PageBuilder builder(call, *window);
    for (const Replay& replay : replays) {
        if (const Status added = builder.add_side(replay); !added) return added.error().followed_by(finding);
    }
    const auto sink = atomic_file_sink(output);
    if (!sink) return sink.error();
    const Result<std::uint64_t> size =
        builder.write(**sink, whole, *differing, replays.front().header().game.frame_rate());
    if (!size) return size.error();

    const std::uint32_t frames = window->last - window->first;
    const std::string part = frames == whole.last - whole.first
                                 ? ""
                                 : fmt::format(" ({} to {})", window->first.value, window->last.value - 1);
    Report report{Exit::ok, fmt::format("wrote {}: {} frames{} in {} bytes{}\n", output, frames, part, *size, finding)};
    report.json.set("from", window->first.value)
        .set("frames", frames)
        .set("bytes", *size)
        .set("first_bad_frame", first_bad_frame);
    return verbs::noting_incomplete(std::move(report), replays);
}

}  // namespace
}  // namespace lockstow::cli::report

lockstow::cli::Verb lockstow::cli::verbs::report() {
    return {
        "report",
        "Write one HTML page to scrub through a recording, or through two side by side",
        "report alice.lsr bob.lsr -o desync.html",
        {Option::text("A", "A.lsr", "A recording").required(),
         Option::text("B", "B.lsr", "Another, to compare it with"),
         Option::text("-o,--output", "OUT.html", "The page to write").required(),
         verbs::frame_option("--from", "The first frame to show"),
         verbs::frame_option("--to", "The last frame to show")},
        cli::report::write_report,
    };
}
