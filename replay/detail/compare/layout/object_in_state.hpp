#pragma once

#include <lockstow/sim/core/image.hpp>

namespace lockstow::detail {

/// A field of an object, apart from which element of a list it is in.
struct ObjectMember {
    /// A list that it is in.
    struct Element {
        std::string size_name;  ///< the member that holds the list's size
        std::uint64_t index = 0;
    };

    std::string name;  ///< `units[].health`
    std::vector<Element> lists;
    std::size_t offset = 0;
    std::size_t size = 0;
};

/// One attached object in a state, which must outlive the view.
class ObjectInState {
public:
    ObjectInState(const StateImage& state, const std::string& name);

    /// Null if the state is from a change track that did not keep them.
    [[nodiscard]] const Bytes* bytes() const { return state_.object_bytes_known ? &state_.objects.at(name_) : nullptr; }
    /// The text of its fields, by paths that begin within the object.
    [[nodiscard]] const FieldValues& fields() const { return fields_; }
    /// What it adds to the state's hash, if it hashes its own parts and their text is known.
    [[nodiscard]] std::optional<Hash> hash_of_parts(Hash id) const;
    [[nodiscard]] bool has_layout() const { return state_.layouts.contains(name_); }
    /// Whether its fields say all that its bytes do.
    [[nodiscard]] bool is_all_named() const { return has_layout() && state_.unnamed_bytes(name_).empty(); }

    /// The member that one of `fields` is, without its place in the bytes.
    [[nodiscard]] ObjectMember member_at(const std::string& path) const;
    /// The members that its layout names, in the order of their bytes. None once changes have outdated the layout.
    [[nodiscard]] std::vector<ObjectMember> members() const;

    /// Whether the fields that both have are equal, and neither shows an element that the other lacks.
    [[nodiscard]] bool agrees_by_name(const ObjectInState& newer) const;

private:
    const StateImage& state_;
    std::string name_;
    FieldValues fields_;
    std::map<std::string, Hash> parts_;
};

}  // namespace lockstow::detail
