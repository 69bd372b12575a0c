#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/struct_object.hpp>
#include <lockstow/sim/core/table.hpp>

#include <cereal/types/memory.hpp>

#include <deque>

struct Buff {
    virtual ~Buff() = default;

    std::int32_t power = 0;

    LOCKSTOW_SERIALIZE(power)
};

#define EIGHT(p) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7
#define SIXTY_FOUR EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d), EIGHT(e), EIGHT(f), EIGHT(g), EIGHT(h)

struct Faulty {
    std::int32_t SIXTY_FOUR;
#if defined(POLYMORPHIC)
    std::unique_ptr<Buff> fault;
#elif defined(NO_HEADER)
    std::deque<std::int32_t> fault;
#elif defined(FLOAT_IN_STRUCT)
    float fault;
#elif defined(CONTAINER_IN_STRUCT)
    std::vector<std::int32_t> fault;
#else
    std::int32_t fault;
#endif

#if defined(LONG_LIST)
    LOCKSTOW_SERIALIZE(SIXTY_FOUR, fault)
#elif !defined(NO_LIST)
    template <class Archive>
    void serialize(Archive& archive) {
        archive(LOCKSTOW_FIELDS(SIXTY_FOUR), LOCKSTOW_FIELDS(fault));
    }
#endif
};

struct Row {
    std::int32_t value = 0;

    LOCKSTOW_SERIALIZE(value)
};

int main() {
    lockstow::Store store;
    Faulty object{};
#if defined(FLOAT_IN_STRUCT) || defined(CONTAINER_IN_STRUCT)
    lockstow::attach_struct(store, "object", object);
#else
    lockstow::attach_object(store, "object", object);
#endif
#ifdef EDIT_WITH_A_VALUE
    lockstow::Table<std::uint32_t, Row>(store, "rows").edit(1, Row{});
#endif
}
