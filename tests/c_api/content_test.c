#include "check.h"

void test_item_values(void) {
    const char* const toml =
        "[item.sword]\ndata = { price = 2.5, rare = true, school = 'Fire' }\n"
        "display = { name.fr = 'Glaive', order = 3 }\n";
    const uint64_t sword = lockstow_id("sword");
    LockstowContent* values = NULL;
    LockstowFixed number = 0;
    char text[16];
    size_t size = 0;
    OK(lockstow_content_parse(toml, strlen(toml), &values));
    OK(lockstow_data_number(values, sword, "Price", &number));
    CHECK(number == 5 * LOCKSTOW_FIXED_ONE / 2);
    OK(lockstow_data_number(values, sword, "rare", &number));
    CHECK(number == LOCKSTOW_FIXED_ONE);
    OK(lockstow_display_number(values, sword, "order", &number));
    CHECK(number == 3 * LOCKSTOW_FIXED_ONE);
    OK(lockstow_data_text(values, sword, "school", text, sizeof text, &size));
    CHECK(strcmp(text, "Fire") == 0);
    OK(lockstow_display_text(values, sword, "name.fr", text, sizeof text, &size));
    CHECK(strcmp(text, "Glaive") == 0);

    FAILS(lockstow_data_number(values, sword, "order", &number), LOCKSTOW_NOT_FOUND, "lacks that key");
    FAILS(lockstow_data_number(values, lockstow_id("axe"), "price", &number), LOCKSTOW_NOT_FOUND, "no such item");
    FAILS(lockstow_data_number(values, sword, "school", &number), LOCKSTOW_BAD_DATA, "is text");
    FAILS(lockstow_data_text(values, sword, "price", text, sizeof text, &size), LOCKSTOW_BAD_DATA, "is a number");
    FAILS(lockstow_data_number(NULL, sword, "price", &number), LOCKSTOW_BAD_ARGUMENT, "content");
    lockstow_content_free(values);
}
