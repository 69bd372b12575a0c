#pragma once

#include <lockstow/sim/core/image.hpp>

namespace lockstow {

/// Names for ids: by domain, then by value.
using Names = std::map<std::string, std::map<std::uint64_t, std::string>>;

/// Turns keys and ids into words. As it stands it gives `fighters[2]` and looks ids up in `names`; a game overrides
/// it to say more.
class Naming {
public:
    explicit Naming(Names known = {}) : names_(std::move(known)) {}
    virtual ~Naming() = default;

    /// What the paths of a row's fields begin with.
    [[nodiscard]] virtual std::string row(const StateImage& state, const TableSchema& table, std::uint64_t key) const;
    /// An id in words. `domain` is the kind of thing that it names.
    [[nodiscard]] virtual std::string id(const StateImage& state, std::string_view domain, std::uint64_t value) const;
    [[nodiscard]] const Names& names() const { return names_; }

private:
    Names names_;
};

/// Where a field is stored. `table` is empty for a field of an attached object, whose path is then in `field`.
struct FieldPlace {
    std::string table;
    std::uint64_t key = 0;
    std::string field;
    /// For bytes of an attached object that have no name: the object, and where they lie in it.
    std::string object;
    std::size_t offset = 0;
    std::size_t size = 0;

    bool operator==(const FieldPlace&) const = default;
};

struct NamedField {
    FieldPlace place;
    std::string path;  ///< `hero.pack[2] (potion).count`
    std::string value;
};

/// The value of one field of `row`, in words.
std::string field_text(const StateImage& state, const Naming& naming, const FieldSchema& field, ByteSpan row);

/// Every hashed field of `state`: tables in schema order, rows in key order, then objects. Bytes that a layout
/// does not name, and all those of an object without fields, are listed by offset.
std::vector<NamedField> list_fields(const StateImage& state, const Naming& naming);

/// One field that two states disagree on.
struct FieldDifference {
    FieldPlace place;
    std::string path;
    std::optional<std::string> a;  ///< nothing where that side has no such row or field
    std::optional<std::string> b;
    bool layout = false;  ///< the table or the field is missing from one side's schema
};

/// The hashed fields that differ, matched by name, so the two layouts need not be the same. Bytes of an object that
/// differ and have no name are given by offset: `state[bytes 16-19]`.
std::vector<FieldDifference> diff_states(const StateImage& a, const StateImage& b, const Naming& naming_a,
                                         const Naming& naming_b);

/// The cause of the last write in `changes` that changed this field, if any did.
std::optional<std::string> last_writer(const FrameChanges& changes, const Schema& schema, const FieldPlace& place);

}  // namespace lockstow
