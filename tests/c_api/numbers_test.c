#include "check.h"

void test_numbers(void) {
    const LockstowFixed one = LOCKSTOW_FIXED_ONE;
    LockstowFixed value = 0;
    OK(lockstow_fixed_parse("-2.5", &value));
    CHECK(lockstow_fixed_multiply(value, value) == 25 * one / 4);
    FAILS(lockstow_fixed_parse("2,5", &value), LOCKSTOW_BAD_DATA, "2,5");
    char text[32];
    size_t size = 0;
    OK(lockstow_fixed_print(lockstow_fixed_pow(2 * one, -2 * one), text, sizeof text, &size));
    CHECK(strcmp(text, "0.25") == 0);

    const LockstowVec3 x = {one, 0, 0};
    const LockstowVec3 z = {0, 0, one};
    CHECK(lockstow_quat_rotate(lockstow_quat_from_axis_angle(z, lockstow_fixed_asin(one)), x).y == one);

    LockstowRandom random;
    OK(lockstow_random_stream(7, "loot", &random));
    LockstowRandom copy = random;
    int64_t first = 0;
    int64_t again = 0;
    OK(lockstow_random_between(&random, 3, 1000000, &first));
    OK(lockstow_random_between(&copy, 3, 1000000, &again));
    CHECK(first == again && first >= 3 && random.position == 1);
    FAILS(lockstow_random_between(&random, 0, 1, NULL), LOCKSTOW_BAD_ARGUMENT, "null");
    CHECK(random.position == 1);
}
