#include <lockstow/sim/core/detail/rows/table_base.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <algorithm>

namespace lockstow::detail {

TableBase::TableBase(Store& store, TableSchema schema, ByteSpan default_row)
    : store_(store),
      open_(store.open_),
      id_(hash_text(schema.name)),
      number_(static_cast<std::uint16_t>(store.tables_.size())),
      hashed_(schema.role == TableRole::state),
      schema_(std::move(schema)),
      default_row_(to_bytes(default_row)) {
    if (const Status status = check_schema({schema_}); !status) {
        assertion_failed(status.error().message.c_str(), __FILE__, __LINE__);
    }
    LOCKSTOW_ASSERT(store.tables_.size() < 0xFFFF);
    LOCKSTOW_ASSERT(std::none_of(store.tables_.begin(), store.tables_.end(),
                                 [&](const TableBase* other) { return other->id_ == id_; }) &&
                    "each table of a store needs a name of its own");
    store.tables_.push_back(this);
    if (schema_.role == TableRole::index) return;
    schema_index_ = static_cast<std::uint32_t>(store.schema_.size());
    store.schema_.push_back(schema_);
    store.schema_bytes_ = encoded(store.schema_);
}

void TableBase::misuse(std::uint64_t key, const char* mistake) const {
    const std::string row = schema_.shape == TableShape::children
                                ? std::to_string(parent_of(key)) + "][" + std::to_string(child_of(key))
                                : std::to_string(key);
    assertion_failed((schema_.name + "[" + row + "]: " + mistake).c_str(), __FILE__, __LINE__);
}

void TableBase::report_bypass(std::uint64_t key) {
    if (!store_.audit_fault_) store_.audit_fault_ = AuditFault{schema_.name, key, store_.frame_};
}

}  // namespace lockstow::detail
