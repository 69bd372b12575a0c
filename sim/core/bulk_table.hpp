#pragma once

#include <lockstow/sim/core/table.hpp>

namespace lockstow {

namespace detail {

/// The storage behind `BulkTable`.
class BulkRows : public TableBase {
protected:
    using TableBase::TableBase;

    [[nodiscard]] ByteSpan bytes() const { return bytes_; }
    /// Journals all rows, once for each savepoint, before they are written.
    Bytes& touch();

private:
    void hash_written_rows() override;
    void undo(const JournalEntry& entry, const std::uint8_t* old) override;
    [[nodiscard]] Hash hash_from_scratch() const override;
    bool audit_next() override { return false; }
    void audit_all() override;
    [[nodiscard]] ByteSpan current(std::uint64_t /*key*/) const override { return bytes_; }
    [[nodiscard]] std::size_t memory_size() const override { return bytes_.capacity(); }
    [[nodiscard]] std::size_t save_size() const override;
    bool save(std::uint8_t* start, SavePosition& position, std::span<const OldRow> old,
              std::size_t stop) const override;
    Hash fill(ByteReader& in) override;
    void swap_spare() override { bytes_.swap(spare_); }
    void drop_spare() override { spare_ = {}; }

    Bytes bytes_;
    Bytes spare_;
    std::uint32_t stamp_ = 0;
};

}  // namespace detail

/// An array of rows that nearly all change on every frame, such as positions. Each savepoint that writes it costs one
/// copy of the whole, and each frame one hash, so write it from one or two systems.
template <class Row>
class BulkTable : public detail::BulkRows {
public:
    BulkTable(Store& store, std::string_view name)
        : BulkRows(store, describe_table<Row>(name, TableShape::bulk, TableRole::state), detail::default_bytes(Row{})) {
    }

    [[nodiscard]] std::size_t size() const { return bytes().size() / sizeof(Row); }
    /// Valid until the next resize, undo, rewind or load.
    [[nodiscard]] std::span<const Row> rows() const { return {reinterpret_cast<const Row*>(bytes().data()), size()}; }
    const Row& operator[](std::size_t index) const {
        if (index >= size()) misuse(index, "the table has no such row");
        return rows()[index];
    }
    /// All rows, for writing until the next savepoint, hash or resize.
    std::span<Row> edit() { return {reinterpret_cast<Row*>(touch().data()), size()}; }
    /// New rows are `Row{}`.
    void resize(std::size_t rows) {
        const std::size_t old_size = size();
        touch().resize(rows * sizeof(Row));
        for (std::size_t index = old_size; index < rows; ++index) edit()[index] = Row{};
    }
};

}  // namespace lockstow
