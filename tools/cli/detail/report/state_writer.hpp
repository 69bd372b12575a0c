#pragma once

#include <lockstow/cli/detail/report/timeline.hpp>
#include <lockstow/sim/core/diff.hpp>

namespace lockstow::cli::report {

/// Writes a state's fields to a timeline, with the paths and the values that `list_fields` gives them.
///
/// A row's name can change without the row being written: a trait is named after its stack, and a stack after the bag
/// that it lies in. Naming every row in every frame would be too slow. So a row is named again when it is written, when
/// the name that its own begins with changes, and when a row with its parent's id comes or goes.
class StateWriter {
public:
    /// All three outlive the writer, and the caller keeps `state` up to date.
    StateWriter(const StateImage& state, const Naming& naming, Timeline& out);

    /// Writes whatever is not as the timeline has it.
    void write_all();
    /// The same, for a state to which only `changes` have been applied since.
    void write(const FrameChanges& changes);

private:
    /// A table's position in the schema, and a key.
    using RowId = std::pair<std::uint32_t, std::uint64_t>;
    using RowsByName = std::multimap<std::string, RowId, std::less<>>;
    struct ShownRow {
        Bytes bytes;  ///< empty once the row is erased
        std::optional<RowsByName::iterator> name;
        std::uint64_t named_in = 0;  ///< the last of `rounds_` in which its name was worked out
    };
    struct ShownTable {
        std::uint32_t number = 0;  ///< in the timeline
        std::unordered_map<std::uint64_t, ShownRow> rows;
        std::vector<std::uint32_t> child_tables;  ///< those whose parents may be ids of these rows
    };
    struct ShownField {
        std::uint64_t key = 0;
        std::optional<std::string> value;
    };

    void follow_schema();
    /// With `ids_too`, it also writes the ids that have not changed, since their names may have.
    void write_row(RowId id, ByteSpan bytes, bool ids_too = false);
    void write_names();
    void write_name(RowId id);
    void rename_those_named_after(RowsByName::const_iterator row);
    void rename_children(std::uint32_t table, std::uint32_t parent);
    void write_renamed_ids(const std::string& domain, const std::set<std::uint64_t>& ids);
    void write_object_field(const std::string& path, const std::optional<std::string>& value);
    /// Keeps a field for each run of bytes that may have no name.
    void write_object_bytes(const FrameChanges* changes);

    const StateImage& state_;
    const Naming& naming_;
    Timeline& out_;
    Schema schema_;
    std::vector<ShownTable> tables_;  ///< parallel to the schema
    RowsByName names_;
    std::vector<RowId> to_name_;
    std::vector<RowId> being_named_;
    std::uint64_t rounds_ = 0;
    std::uint32_t objects_table_;
    std::unordered_map<std::string, ShownField> object_fields_;
    std::set<std::string> byte_runs_;  ///< the paths among those that are runs of bytes
};

}  // namespace lockstow::cli::report
