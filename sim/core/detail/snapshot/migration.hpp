#pragma once

#include <lockstow/sim/core/image.hpp>
#include <lockstow/sim/core/snapshot_options.hpp>

// Loading state that was stored with another layout.

namespace lockstow::detail {

/// `state.units[3].health` as `state.units[].health`.
std::string without_positions(std::string_view path);

/// The names that tables, objects and fields had in earlier builds.
class EarlierNames {
public:
    void add(std::string_view path, std::string earlier);
    /// What a stored path is called now.
    [[nodiscard]] std::string present_path(std::string_view stored) const;

private:
    /// By the present path of what holds it, and its earlier name.
    std::map<std::pair<std::string, std::string>, std::string> names_;
};

/// One load: the renames to follow, and what has been found so far.
struct Migration {
    const EarlierNames& names;
    std::set<std::string> passed_over;
    std::set<std::string> defaulted;
    /// The state is stored in the layout that it has now, so it must have the stored hash.
    bool same_layout = true;

    /// Fills in the report, and refuses a loss that the options do not allow.
    [[nodiscard]] Status conclude(const LoadOptions& options) const;
};

/// What `value` of the field `from` is as a value of the field `to`, if it can be one.
std::optional<std::uint64_t> convert_field(const FieldSchema& from, const FieldSchema& to, std::uint64_t value);

/// The same tables in another layout, matched by table and field name. `defaults` has a row for each table.
Result<StateImage> migrate_tables(StateImage state, const Schema& schema, const std::vector<ByteSpan>& defaults,
                                  Migration& migration);

}  // namespace lockstow::detail
