#pragma once

#include <lockstow/replay/detail/compare/layout/projection.hpp>

namespace lockstow::detail {

/// Something with a name, and a summary of the values that it had in all samples.
struct ValueColumn {
    std::string name;
    Hash values = 0;
    bool varies = false;

    /// Call it for each value, with a number that stands for the sample and the row.
    void add(Hash place, Hash value);

private:
    std::optional<Hash> first_;
};

/// The new name of each old name that has one.
using NewNames = std::map<std::string, std::string>;

/// Matches old columns to new ones: by name where both sides have it, and else by their values. It gives each way to
/// do so, the likeliest first, and always at least one. `owner` is the table or object that they are in, if any.
///
/// A column that never varies proves little: it may have been renamed and changed, while an added one has its old
/// value by chance. So it is matched by its values only if nothing was added.
std::vector<NewNames> match_columns(const std::vector<ValueColumn>& old_columns,
                                    const std::vector<ValueColumn>& new_columns, const std::string& owner,
                                    LayoutNotes& notes);

}  // namespace lockstow::detail
