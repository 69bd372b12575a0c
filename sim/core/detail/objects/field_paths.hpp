#pragma once

#include <lockstow/sim/core/object.hpp>

#include <charconv>

// Where a cereal object's numbers go and come from: plain bytes, or text by path.

namespace lockstow::detail {

/// `char` has a sign on some platforms only, so it counts as unsigned everywhere.
template <class T>
using Portable = std::conditional_t<std::is_same_v<T, char>, unsigned char, T>;

enum class PathStep : std::uint8_t { plain, wrapper, fixed };

struct NoPaths {
    void name(const char* /*name*/) {}
    void enter(PathStep /*node*/) {}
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
        if (size > in.rest().size()) in.fail();
        return in.ok() ? size : 0;
    }

    ByteReader in;
};

/// Follows an archive through an object: `fighters[1].health`. What has no name is known by its position.
class Paths {
public:
    void name(const char* name) { name_ = name; }
    /// A `wrapper`, such as an id or an enum, is stored as the one value inside it.
    void enter(PathStep node);
    void leave();

protected:
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::string size_path() const { return path_.empty() ? "size" : path_ + ".size"; }
    /// What the value being visited stands in.
    [[nodiscard]] PathStep outer() const {
        return levels_.size() < 2 ? PathStep::plain : levels_[levels_.size() - 2].node;
    }

private:
    struct Level {
        PathStep node;
        std::size_t outer_length;
        std::uint32_t unnamed;
    };

    std::string path_;
    std::vector<Level> levels_;
    const char* name_ = nullptr;
};

class FieldsSink : public Paths {
public:
    explicit FieldsSink(FieldVisitor& visitor) : visitor_(visitor) {}

    template <class T>
    void number(T value) {
        if (outer() == PathStep::fixed)
            return visitor_.field(path(), Fixed::from_raw(static_cast<std::int64_t>(value)));
        visitor_.field(path(), static_cast<Portable<T>>(value));
    }
    void text(const std::string& value) { visitor_.text(path(), value); }
    void size(std::uint64_t size) { visitor_.field(size_path(), size); }

private:
    FieldVisitor& visitor_;
};

/// A field that is not there keeps its value.
class FieldsSource : public Paths {
public:
    explicit FieldsSource(const FieldValues& fields) : fields_(fields), elements_left_(4 * fields.size()) {}

    template <class T>
    void number(T& value) {
        const std::string* const stored = find(path());
        if (outer() != PathStep::plain) value = {};
        if (stored == nullptr) return;
        if constexpr (std::is_same_v<T, bool>) {
            value = *stored == "true";
            if (!value && *stored != "false") fail(path());
        } else if (outer() == PathStep::fixed) {
            const auto parsed = parse_fixed(*stored);
            parsed ? static_cast<void>(value = static_cast<T>(parsed->raw())) : fail(path());
        } else {
            value = static_cast<T>(parse<Portable<T>>(*stored, path()));
        }
    }
    void text(std::string& value);
    std::uint64_t size();
    /// The value just read is not one that its type can have.
    void refuse() { fail(path()); }

    [[nodiscard]] const Status& status() const { return status_; }

private:
    template <class T>
    T parse(const std::string& stored, const std::string& where) {
        T value{};
        const auto [end, error] = std::from_chars(stored.data(), stored.data() + stored.size(), value);
        if (error != std::errc{} || end != stored.data() + stored.size()) fail(where);
        return value;
    }
    [[nodiscard]] const std::string* find(const std::string& where) const;
    void fail(const std::string& where);

    const FieldValues& fields_;
    std::uint64_t elements_left_;
    Status status_;
};

}  // namespace lockstow::detail
