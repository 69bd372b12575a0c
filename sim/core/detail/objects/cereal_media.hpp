#pragma once

#include <lockstow/sim/core/detail/objects/field_source.hpp>

// Where the values of a cereal object go and come from. On a frame that is plain bytes; a layout is made for a
// snapshot, and values are taken by path only to migrate.

namespace lockstow::detail {

/// A `wrapper`, such as an id or an enum, is stored as the one value inside it. So is a `fixed`.
enum class PathStep : std::uint8_t { plain, wrapper, fixed };

struct NoPaths {
    void name(const char* /*name*/) {}
    void enter(PathStep /*step*/) {}
    void leave() {}
};

struct BytesSink : NoPaths {
    template <class T>
    void number(T value) {
        out.raw(value);
    }
    void text(const std::string& value) { out.sized(as_bytes(value)); }
    void size(std::uint64_t size) { out.varint(size); }

    ByteWriter& out;
};

struct BytesSource : NoPaths {
    template <class T>
    void number(T& value) {
        const auto bits = in.raw<std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>>();
        value = static_cast<T>(bits);
        if (static_cast<decltype(bits)>(value) != bits) in.fail();
    }
    void text(std::string& value) { value = as_text(in.sized()); }
    std::uint64_t size() {
        const std::uint64_t size = in.varint();
        if (!trusted && size > in.rest().size()) in.fail();
        return in.ok() ? size : 0;
    }
    /// The value just read is not one that its type can have.
    void refuse() {
        if (!trusted) in.fail();
    }

    ByteReader in;
    bool trusted;  ///< this object saved these bytes
};

/// Follows an archive in and out of values, and knows which of them are steps of a path.
class Steps {
public:
    void name(const char* name) { name_ = name; }

protected:
    /// The name of the step that this value is, if it is one. It is empty for a value known by its position.
    std::optional<std::string_view> push(PathStep step);
    /// Whether the value that ends was a step.
    bool pop();
    [[nodiscard]] std::string next_name() const { return name_ != nullptr ? name_ : ""; }
    template <class T>
    [[nodiscard]] ValueKind kind_here() const {
        return steps_.size() >= 2 && steps_[steps_.size() - 2] == PathStep::fixed ? ValueKind::fixed
                                                                                  : kind_of_number<T>();
    }
    [[nodiscard]] bool in_wrapper() const { return steps_.size() >= 2 && steps_[steps_.size() - 2] != PathStep::plain; }

private:
    std::vector<PathStep> steps_;
    const char* name_ = nullptr;
};

struct LayoutSink : Steps {
    void enter(PathStep step);
    void leave();
    template <class T>
    void number(T /*value*/) {
        builder.set_value(kind_here<T>(), sizeof(T));
    }
    void text(const std::string& /*value*/) { builder.set_value(ValueKind::text, 0); }
    void size(std::uint64_t /*size*/) { builder.add(ValueKind::length, 0); }

    LayoutBuilder builder;
};

/// A field that has no value in `fields` keeps the one that it has.
class PathSource : public Steps {
public:
    explicit PathSource(FieldSource& fields) : fields_(fields) {}

    void enter(PathStep step);
    void leave();
    template <class T>
    void number(T& value) {
        // cereal reads some numbers into a variable of its own, which it does not initialise.
        if (in_wrapper() || (levels_.size() >= 2 && levels_[levels_.size() - 2].has_fresh_numbers)) value = {};
        const std::optional<std::uint64_t> bits = fields_.number(path_, kind_here<T>(), sizeof value);
        const bool is_tag = std::exchange(tag_is_next_, false);
        if (bits || is_tag) value = static_cast<T>(bits.value_or(0));
        if (!bits && is_tag) refuse();
    }
    void text(std::string& value);
    std::uint64_t size();
    void refuse() { fields_.refuse(path_); }
    /// Passes over the next value, and gives true, if there is nothing at all for it. Else it must have its tag.
    bool skip_if_absent();

private:
    struct Level {
        std::size_t outer_size;
        std::map<std::string, std::uint64_t, std::less<>> times_named;
        bool has_fresh_numbers = false;  ///< a list, or a value that begins with a tag
    };

    FieldSource& fields_;
    std::string path_;
    std::vector<Level> levels_;
    bool tag_is_next_ = false;
};

}  // namespace lockstow::detail
