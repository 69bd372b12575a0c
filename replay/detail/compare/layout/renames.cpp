#include <lockstow/replay/detail/compare/layout/renames.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::detail {

namespace {

constexpr std::size_t max_rename_guesses = 32;

using ColumnList = std::vector<const ValueColumn*>;

ColumnList columns_only_in(const std::vector<ValueColumn>& own, const std::vector<ValueColumn>& other) {
    std::set<std::string_view> names;
    for (const ValueColumn& column : other) names.insert(column.name);
    ColumnList result;
    for (const ValueColumn& column : own) {
        if (!names.contains(column.name)) result.push_back(&column);
    }
    return result;
}

}  // namespace

void ValueColumn::add(Hash place, Hash value) {
    values += hash_part(0, place, value);
    if (!first_) first_ = value;
    varies = varies || *first_ != value;
}

std::vector<NewNames> match_columns(const std::vector<ValueColumn>& old_columns,
                                    const std::vector<ValueColumn>& new_columns, const std::string& owner,
                                    LayoutNotes& notes) {
    const ColumnList gone = columns_only_in(old_columns, new_columns);
    const ColumnList added = columns_only_in(new_columns, old_columns);
    notes.changed = notes.changed || !gone.empty() || !added.empty();

    const auto path = [&](const ValueColumn* column) {
        return owner.empty() ? column->name : full_path(owner, column->name);
    };
    NewNames names;
    for (const ValueColumn& column : old_columns) names[column.name] = column.name;
    std::vector<std::pair<const ValueColumn*, const ValueColumn*>> renamed;
    ColumnList unused = added;
    for (const ValueColumn* column : gone) {
        const auto match = std::find_if(unused.begin(), unused.end(),
                                        [&](const ValueColumn* other) { return other->values == column->values; });
        names.erase(column->name);
        if (match == unused.end()) {
            notes.lost.push_back(fmt::format("`{}` is gone, and nothing new holds its values.", path(column)));
        } else if (!column->varies && added.size() > gone.size()) {
            notes.lost.push_back(fmt::format(
                "`{}` is gone, and its value varies too little to tell which of the new names it has.", path(column)));
        } else {
            notes.renames.push_back(
                fmt::format("`{}` is matched with `{}` by its values.", path(column), path(*match)));
            names[column->name] = (*match)->name;
            renamed.emplace_back(column, *match);
            unused.erase(match);
        }
    }

    // Columns that are alike in the samples may differ between them.
    std::vector<NewNames> guesses{names};
    for (const auto& [column, match] : renamed) {
        for (const ValueColumn* other : added) {
            if (other == match || other->values != match->values || guesses.size() == max_rename_guesses) continue;
            NewNames& guess = guesses.emplace_back(names);
            for (const auto& [rival, its_match] : renamed) {
                if (its_match == other) guess[rival->name] = match->name;
            }
            guess[column->name] = other->name;
        }
    }
    return guesses;
}

}  // namespace lockstow::detail
