#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/table.hpp>

#include <cereal/types/unordered_set.hpp>

struct Faulty {
    std::uint64_t sound = 0;
#if defined(PADDING)
    std::uint8_t fault = 0;
#elif defined(POINTER)
    const Faulty* fault = nullptr;
#elif defined(FLOAT) || defined(FLOAT_IN_OBJECT)
    double fault = 0;
#elif defined(UNORDERED_IN_OBJECT)
    std::unordered_set<std::int32_t> fault;
#else
    std::uint64_t fault = 0;
#endif

#ifdef LEFT_OUT
    LOCKSTOW_SERIALIZE(sound)
#else
    LOCKSTOW_SERIALIZE(sound, fault)
#endif
};

int main() {
    lockstow::Store store;
#if defined(FLOAT_IN_OBJECT) || defined(UNORDERED_IN_OBJECT)
    Faulty object;
    lockstow::attach_object(store, "object", object);
#else
    const lockstow::Table<std::uint32_t, Faulty> table(store, "table");
#endif
}
