#include "handles.hpp"

namespace lockstow::c_api {
namespace {

using ValueTable = const ItemValue* (Content::*)(ItemId, std::string_view) const;

template <class Give>
LockstowStatus give_value(const LockstowContent* content, ValueTable table, uint64_t item, const char* key, Give give) {
    return guarded([&] {
        const ItemValue* const value = (*ContentHandle::of(content).content.*table)({item}, LOCKSTOW_TEXT(key));
        if (value == nullptr)
            return remember(LOCKSTOW_NOT_FOUND, "there is no such item, or it lacks that key", ErrorCode::not_found);
        give(*value);
        return LOCKSTOW_OK;
    });
}

auto as_number(LockstowFixed* number) {
    return [=](const ItemValue& value) {
        if (std::holds_alternative<std::string>(value)) fail(LOCKSTOW_BAD_DATA, "the value is text, not a number");
        const bool* const truth = std::get_if<bool>(&value);
        LOCKSTOW_AT(number) = (truth != nullptr ? Fixed::from_int(*truth ? 1 : 0) : std::get<Fixed>(value)).raw();
    };
}

auto as_words(char* text, size_t capacity, size_t* size) {
    return [=](const ItemValue& value) {
        if (!std::holds_alternative<std::string>(value)) fail(LOCKSTOW_BAD_DATA, "the value is a number, not text");
        give_text(std::get<std::string>(value), text, capacity, size);
    };
}

}  // namespace
}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_data_number(const LockstowContent* content, uint64_t item, const char* key,
                                    LockstowFixed* number) {
    return give_value(content, &Content::data, item, key, as_number(number));
}

LockstowStatus lockstow_data_text(const LockstowContent* content, uint64_t item, const char* key, char* text,
                                  size_t capacity, size_t* size) {
    return give_value(content, &Content::data, item, key, as_words(text, capacity, size));
}

LockstowStatus lockstow_display_number(const LockstowContent* content, uint64_t item, const char* key,
                                       LockstowFixed* number) {
    return give_value(content, &Content::display, item, key, as_number(number));
}

LockstowStatus lockstow_display_text(const LockstowContent* content, uint64_t item, const char* key, char* text,
                                     size_t capacity, size_t* size) {
    return give_value(content, &Content::display, item, key, as_words(text, capacity, size));
}
