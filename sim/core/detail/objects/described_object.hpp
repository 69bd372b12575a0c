#pragma once

#include <lockstow/sim/core/detail/objects/field_source.hpp>
#include <lockstow/sim/core/object.hpp>

namespace lockstow::detail {

/// An object that has a layout: a cereal object or a plain struct.
class DescribedObject : public Object {
public:
    /// Of the bytes that `save` would write now.
    [[nodiscard]] virtual ObjectLayout layout() const = 0;
    /// Takes each value from `source`, by its path.
    virtual Status migrate(FieldSource& source) = 0;

    void visit(FieldVisitor& visitor) const final;
};

}  // namespace lockstow::detail
