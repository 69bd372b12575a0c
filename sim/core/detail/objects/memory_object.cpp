#include <lockstow/sim/core/detail/journal/store_access.hpp>
#include <lockstow/sim/core/detail/objects/described_object.hpp>
#include <lockstow/sim/core/detail/objects/memory_object.hpp>

#include <algorithm>

namespace lockstow::detail {

namespace {

/// Sorts the members by offset, and adds them with the unnamed bytes between them.
Status add_member(LayoutBuilder& builder, Member& member) {
    std::stable_sort(member.members.begin(), member.members.end(),
                     [](const Member& a, const Member& b) { return a.offset < b.offset; });
    builder.open(member.kind == ValueKind::unnamed ? "" : member.name);
    if (member.kind != ValueKind::group) builder.set_value(member.kind, member.size);
    std::size_t end = 0;
    for (Member& inner : member.members) {
        if (inner.size == 0 || inner.count == 0 || inner.offset > member.size ||
            inner.count > (member.size - inner.offset) / inner.size) {
            return Error{"the field '" + inner.name + "' is not a member of its struct", ErrorCode::bad_argument};
        }
        if (inner.offset < end) {
            return Error{"the field '" + inner.name + "' overlaps another: list one member of a union, or none",
                         ErrorCode::bad_argument};
        }
        if (inner.offset > end) builder.add(ValueKind::unnamed, inner.offset - end);
        if (Status added = add_member(builder, inner); !added) return added;
        end = inner.offset + inner.size * inner.count;
    }
    if (member.kind == ValueKind::group && end < member.size) builder.add(ValueKind::unnamed, member.size - end);
    builder.close();
    builder.repeat(member.count - 1);
    return {};
}

/// Leaves only the members that hold a bool or a named enum. False if there is none.
bool keep_limited(Member& member) {
    std::vector<Member> limited;
    for (Member& inner : member.members) {
        if (keep_limited(inner)) limited.push_back(std::move(inner));
    }
    member.members = std::move(limited);
    return member.choices != 0 || !member.members.empty();
}

/// The offset of the first value that its type cannot have.
std::optional<std::size_t> find_impossible(const Member& member, ByteSpan bytes, std::size_t outer_offset) {
    for (std::size_t index = 0; index < member.count; ++index) {
        const std::size_t offset = outer_offset + member.offset + index * member.size;
        if (member.choices != 0) {
            std::uint64_t value = 0;
            std::memcpy(&value, bytes.data() + offset, member.size);
            if (value >= member.choices) return offset;
        }
        for (const Member& inner : member.members) {
            if (const auto found = find_impossible(inner, bytes, offset)) return found;
        }
    }
    return {};
}

class MemoryObject final : public DescribedObject {
public:
    MemoryObject(std::span<std::uint8_t> memory, ObjectLayout layout, Member whole)
        : memory_(memory), layout_(std::move(layout)), limited_(std::move(whole)) {
        keep_limited(limited_);
    }

    void save(ByteWriter& out) const override { out.bytes(memory_); }
    void restore(ByteSpan bytes) override { std::memcpy(memory_.data(), bytes.data(), memory_.size()); }
    [[nodiscard]] ObjectLayout layout() const override { return layout_; }

    Status load(ByteSpan bytes) override {
        if (bytes.size() != memory_.size()) return Error{"it was stored with another size", ErrorCode::damaged};
        if (const auto offset = find_impossible(limited_, bytes, 0)) {
            return Error{"the stored byte " + std::to_string(*offset) + " does not fit its field",
                         ErrorCode::invalid_state};
        }
        restore(bytes);
        return {};
    }

    Status migrate(FieldSource& source) override {
        Bytes bytes = to_bytes(memory_);
        LOCKSTOW_ASSERT(walk_layout(layout_, memory_, [&](const PlacedValue& value) {
            if (value.kind == ValueKind::unnamed) return;
            if (const auto bits = source.number(value.path, value.kind, value.bytes.size()))
                std::memcpy(bytes.data() + value.offset, &*bits, value.bytes.size());
        }));
        return source.status() ? load(bytes) : source.status();
    }

private:
    std::span<std::uint8_t> memory_;
    ObjectLayout layout_;
    Member limited_;
};

}  // namespace

Status attach_memory(Store& store, std::string name, void* memory, Member whole,
                     std::optional<std::string> required_build) {
    if (whole.size == 0 || whole.size > std::size_t{1} << 30U)
        return Error{"a struct holds from 1 byte to 1 GiB", ErrorCode::over_limit}.in(name);
    if (name.empty() || StoreAccess::objects(store).has(name))
        return Error{"each object of a store needs a name of its own", ErrorCode::bad_argument}.in(name);
    LayoutBuilder builder;
    if (const Status added = add_member(builder, whole); !added) return added.error().in(name);
    const std::span bytes(static_cast<std::uint8_t*>(memory), whole.size);
    StoreAccess::objects(store).add_described(
        std::move(name), std::make_unique<MemoryObject>(bytes, builder.finish(true), std::move(whole)),
        std::move(required_build));
    return {};
}

}  // namespace lockstow::detail
