#include "handle.hpp"

#include <atomic>
#include <mutex>

namespace lockstow::c_api {

namespace {

/// A token's low bits are its place, and the rest count that place's uses.
constexpr unsigned place_bits = sizeof(void*) == 8 ? 22 : 14;
constexpr std::uintptr_t most_handles = std::uintptr_t{1} << place_bits;
constexpr std::uintptr_t block_size = 1024;

struct HandlePlace {
    std::atomic<std::uintptr_t> living_token = 0;
    Registered* object = nullptr;
    std::uintptr_t last_token = 0;
    HandlePlace* next_free = nullptr;
};

/// Blocks never move or go, so finding a handle takes no lock, and works while the program ends.
struct HandleTable {
    std::array<std::atomic<HandlePlace*>, most_handles / block_size> blocks{};
    std::mutex changing;
    std::uintptr_t places = 0;
    HandlePlace* first_free = nullptr;

    [[nodiscard]] HandlePlace* place_of(std::uintptr_t token) const {
        HandlePlace* const block = blocks[token % most_handles / block_size].load(std::memory_order_acquire);
        return block != nullptr ? block + token % block_size : nullptr;
    }

    HandlePlace& take_place() {
        if (first_free != nullptr) return *std::exchange(first_free, first_free->next_free);
        if (places == most_handles) fail(LOCKSTOW_OUT_OF_MEMORY, "there are too many handles that were never freed");
        if (places % block_size == 0) blocks[places / block_size] = new HandlePlace[block_size];
        HandlePlace& place = *place_of(places);
        place.last_token = places++;
        return place;
    }
};

HandleTable handle_table;

/// `found` is the kind that the token has, or empty if nothing has it.
[[noreturn]] void refuse_token(const void* token, std::string_view kind, std::string_view found) {
    const std::string why = token == nullptr ? " is null"
                            : found.empty()  ? " has been freed, or was never made"
                                             : " is really a " + std::string(found);
    fail(LOCKSTOW_BAD_ARGUMENT, "the " + std::string(kind) + why);
}

}  // namespace

Registered::Registered(std::string_view kind) : kind_(kind) {
    const std::lock_guard lock(handle_table.changing);
    HandlePlace& place = handle_table.take_place();
    // On 32 bits the count comes round, and must then pass over zero.
    do place.last_token += most_handles;
    while (place.last_token < most_handles);
    token_ = place.last_token;
    place.object = this;
    place.living_token.store(token_, std::memory_order_release);
}

Registered::~Registered() {
    const std::lock_guard lock(handle_table.changing);
    HandlePlace& place = *handle_table.place_of(token_);
    place.living_token = 0;
    place.next_free = std::exchange(handle_table.first_free, &place);
}

Registered& Registered::find(const void* token, std::string_view kind) {
    const auto number = reinterpret_cast<std::uintptr_t>(token);
    const HandlePlace* const place = handle_table.place_of(number);
    if (number == 0 || place == nullptr || place->living_token.load(std::memory_order_acquire) != number)
        refuse_token(token, kind, {});
    // The same kind is nearly always the same literal, which spares every call a comparison of text.
    const std::string_view found = place->object->kind_;
    if (found.data() != kind.data() && found != kind) refuse_token(token, kind, found);
    return *place->object;
}

}  // namespace lockstow::c_api
