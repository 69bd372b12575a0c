#include <lockstow/net/detail/desync/object_writers.hpp>
#include <lockstow/sim/core/detail/objects/object_fields.hpp>

#include <algorithm>

namespace lockstow::net {

namespace {

constexpr std::size_t word_size = 4;

std::uint32_t add_cause(FrameChanges& changes, const std::set<std::string>& writers) {
    std::string text;
    for (const std::string& writer : writers) text += (text.empty() ? "" : " or ") + writer;
    if (writers.empty()) text = unknown_cause;
    auto known = std::find(changes.causes.begin(), changes.causes.end(), text);
    if (known == changes.causes.end()) known = changes.causes.insert(known, std::move(text));
    return static_cast<std::uint32_t>(known - changes.causes.begin());
}

bool resizes(const ByteWrite& write) { return write.before.size() != write.after.size(); }

}  // namespace

void ObjectWriters::learn(const FrameChanges& traced) {
    for (const FieldWrite& write : traced.fields) fields_[write.path].insert(traced.causes[write.cause]);
    for (const ByteWrite& write : traced.objects) {
        OfBytes& object = objects_[write.object];
        object.all.insert(traced.causes[write.cause]);
        object.resized |= resizes(write);
        for (std::size_t at = 0; at < write.after.size() && !object.resized; at += word_size) {
            object.words[(write.offset + at) / word_size].insert(traced.causes[write.cause]);
        }
    }
}

const ObjectWriters::Systems& ObjectWriters::writers_of(const ByteWrite& write) const {
    const auto object = objects_.find(write.object);
    if (object == objects_.end()) return nobody_;
    if (object->second.resized || resizes(write)) return object->second.all;
    const auto word = object->second.words.find(write.offset / word_size);
    return word != object->second.words.end() ? word->second : nobody_;
}

void ObjectWriters::name_causes(FrameChanges& changes) const {
    const auto untraced = [&](std::uint32_t cause) { return changes.causes[cause] == "step"; };
    for (FieldWrite& write : changes.fields) {
        const auto seen = fields_.find(write.path);
        if (untraced(write.cause)) write.cause = add_cause(changes, seen != fields_.end() ? seen->second : nobody_);
    }
    // An untraced write joins neighbouring words that different systems wrote, so it is taken apart again.
    for (ByteWrite& write : std::exchange(changes.objects, {})) {
        if (!untraced(write.cause) || resizes(write)) {
            if (untraced(write.cause)) write.cause = add_cause(changes, writers_of(write));
            changes.objects.push_back(std::move(write));
            continue;
        }
        for (std::uint32_t at = 0; at < write.after.size(); at += word_size) {
            ByteWrite word{write.object, write.offset + at};
            word.cause = add_cause(changes, writers_of(word));
            if (at == 0 || changes.objects.back().cause != word.cause) changes.objects.push_back(std::move(word));
            for (const auto side : {&ByteWrite::before, &ByteWrite::after}) {
                const ByteSpan bytes = detail::bytes_in(write.*side, {at, word_size});
                Bytes& joined = changes.objects.back().*side;
                joined.insert(joined.end(), bytes.begin(), bytes.end());
            }
        }
    }
}

}  // namespace lockstow::net
