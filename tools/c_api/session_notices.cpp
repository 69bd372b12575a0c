#include "session.hpp"

namespace lockstow::c_api {

namespace {

static_assert(std::variant_size_v<Notice> == LOCKSTOW_NOTICE_WRONG_INPUT_SIZE + 1 &&
              std::is_same_v<std::variant_alternative_t<LOCKSTOW_NOTICE_DESYNC, Notice>, Desync>);
static_assert(static_cast<int>(Rerun::other_result) == LOCKSTOW_OTHER_RESULT);
static_assert(static_cast<int>(DesyncFinding::machine_or_peer) == LOCKSTOW_FINDING_MACHINE_OR_PEER);
static_assert(static_cast<int>(EventStatus::cancelled) == LOCKSTOW_CANCELLED);

void fill_parts(const Notice& notice, NoticeParts& parts) {
    parts.text = to_string(notice);
    const auto* const desync = std::get_if<Desync>(&notice);
    if (desync == nullptr) return;
    for (const FieldDifference& field : desync->fields) {
        parts.fields.push_back(
            {field.path.c_str(), field.a ? field.a->c_str() : nullptr, field.b ? field.b->c_str() : nullptr});
    }
    const auto side = [&](std::size_t index) {
        const DesyncSide& own = desync->sides[index];
        return LockstowDesyncSide{static_cast<LockstowRerun>(own.rerun), own.build.c_str(), own.toolchain.c_str(),
                                  index < desync->report_files.size() ? desync->report_files[index].c_str() : nullptr};
    };
    parts.desync = LockstowDesync{.inputs_differ = desync->kind == DesyncKind::inputs,
                                  .fields = parts.fields.data(),
                                  .field_count = parts.fields.size(),
                                  .cause = desync->cause.c_str(),
                                  .finding = static_cast<LockstowDesyncFinding>(desync->finding),
                                  .explanation = desync->explanation.c_str(),
                                  .problem = desync->problem.c_str(),
                                  .a = side(0),
                                  .b = side(1)};
}

LockstowNotice notice_to_c(const Notice& notice, const NoticeParts& parts) {
    LockstowNotice result{
        static_cast<LockstowNoticeKind>(notice.index()), LOCKSTOW_NONE, LOCKSTOW_NONE, 0, parts.text.c_str(),
        parts.desync ? &*parts.desync : nullptr};
    std::visit(
        [&](const auto& typed) {
            if constexpr (requires { typed.frame; }) result.frame = typed.frame.value;
            if constexpr (requires { typed.player; }) result.player = typed.player.value;
            if constexpr (requires { typed.peer; }) result.peer = typed.peer.value;
            if constexpr (requires { typed.host; }) result.peer = typed.host.value;
        },
        notice);
    return result;
}

}  // namespace

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_session_notices(LockstowSession* session, LockstowNotice* notices, size_t capacity,
                                        size_t* size) {
    return with_session(session, [&](SessionHandle& handle) {
        const Session& peer = handle.session;
        std::deque<NoticeParts>& parts = handle.notice_parts;
        for (const Notice& notice : peer.notices().subspan(parts.size())) fill_parts(notice, parts.emplace_back());
        auto own = parts.begin();
        give_list(peer.notices(), notices, capacity, size,
                  [&](const Notice& notice) { return notice_to_c(notice, *own++); });
    });
}

LockstowStatus lockstow_session_events(LockstowSession* session, LockstowSessionEvent* events, size_t capacity,
                                       size_t* size) {
    return with_session(session, [&](const Session& peer) {
        give_list(peer.events(), events, capacity, size, [](const auto& fed) {
            const EventBytes event = fed.event;
            return LockstowSessionEvent{
                fed.frame.value,    static_cast<LockstowEventStatus>(fed.status),
                event.type,         event.bytes.data(),
                event.bytes.size(), event.is<Event>() ? to_c(event.as<Event>()) : LockstowEvent{}};
        });
    });
}
