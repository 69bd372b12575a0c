#pragma once

#include <lockstow/sim/core/detail/journal/store_access.hpp>
#include <lockstow/sim/core/detail/objects/cereal_archives.hpp>
#include <lockstow/sim/core/detail/objects/described_object.hpp>

namespace lockstow::detail {

template <class T>
class CerealObject final : public DescribedObject {
public:
    explicit CerealObject(T& object) : object_(object) {}

    void save(ByteWriter& out) const override {
        if (can_copy_whole<BytesSaver>(object_)) return out.bytes({address_of(object_), sizeof object_});
        BytesSink sink{{}, out};
        BytesSaver{sink}(object_);
    }
    [[nodiscard]] ObjectLayout layout() const override {
        LayoutSink sink;
        Saver<LayoutSink>{sink}(object_);
        return sink.builder.finish(false);
    }

    void restore(ByteSpan bytes) override {
        LOCKSTOW_ASSERT(read_bytes({{}, ByteReader(bytes), true}) && "an object must load what it saved");
    }
    Status load(ByteSpan bytes) override { return read_bytes({{}, ByteReader(bytes), false}); }
    Status migrate(FieldSource& fields) override {
        PathSource source(fields);
        if (Status status = read(source); !status) return status;
        return fields.status();
    }

private:
    Status read_bytes(BytesSource source) {
        if (Status status = read(source); !status) return status;
        if (!source.in.done()) return Error{"the bytes are not those of this object", ErrorCode::damaged};
        return {};
    }
    template <class Source>
    Status read(Source& source) {
        try {
            Loader<Source>{source}.read_elements(std::addressof(object_), 1);
        } catch (const std::exception& error) {
            return Error{error.what(), ErrorCode::damaged};
        }
        return {};
    }

    T& object_;
};

}  // namespace lockstow::detail

namespace lockstow {

/// Makes an object that cereal can serialise part of a store's state: it is saved and hashed whole on every frame. Call
/// it from the game's constructor. The object must outlive every use of the store, and use fixed-width integers. A
/// field that stored state lacks takes the value that it has now.
template <class T>
void attach_object(Store& store, const std::string& name, T& object) {
    if constexpr (detail::can_be_state<T>()) {
        detail::StoreAccess::objects(store).add_described(name, std::make_unique<detail::CerealObject<T>>(object));
    }
}

}  // namespace lockstow
