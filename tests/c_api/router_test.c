#include "check.h"

/// The command that a tap on the key gives.
static const char* tap(LockstowRouter* router, const char* key) {
    OK(lockstow_router_key(router, key, true));
    OK(lockstow_router_key(router, key, false));
    OK(lockstow_router_end_frame(router));
    LockstowFired fired[2] = {{0}};
    size_t count = 0;
    OK(lockstow_router_fired(router, fired, 2, &count));
    return count == 1 ? fired[0].command : "nothing";
}

void test_router(void) {
    LockstowContent* content = NULL;
    OK(lockstow_content_read(LOCKSTOW_SOURCE_DIR "/tools/examples/layered_keys/keys.toml", &content));
    LockstowRouter* router = NULL;
    OK(lockstow_router_new(content, &router));
    lockstow_content_free(content);
    CHECK(strcmp(tap(router, "e"), "draw-stack sword") == 0);
    OK(lockstow_router_enable_layer(router, "door", true));
    CHECK(strcmp(tap(router, "e"), "use door_key") == 0);
    FAILS(lockstow_router_enable_layer(router, "window", true), LOCKSTOW_NOT_FOUND, "window");
    char way[256];
    size_t size = 0;
    OK(lockstow_router_trace(router, "e", way, sizeof way, &size));
    CHECK(strstr(way, "door") != NULL);

    const LockstowBinding binding = {.source = LOCKSTOW_SOURCE_KEY, .name = "q", .command = "cycle next"};
    OK(lockstow_router_bind(router, "knight", &binding));
    CHECK(strcmp(tap(router, "q"), "cycle next") == 0);
    OK(lockstow_router_unbind(router, "knight", LOCKSTOW_SOURCE_KEY, "q"));
    CHECK(strcmp(tap(router, "q"), "nothing") == 0);

    const char other_keys[] = "[context.on_foot]\nactions = [{ action = \"interact\", key = \"f\" }]\n";
    OK(lockstow_content_parse(other_keys, strlen(other_keys), &content));
    OK(lockstow_router_define(router, content));
    lockstow_content_free(content);
    CHECK(strcmp(tap(router, "e"), "nothing") == 0 && strcmp(tap(router, "f"), "use door_key") == 0);

    bool held = false;
    OK(lockstow_router_key(router, "f", true));
    OK(lockstow_router_held(router, "interact", NULL, &held));
    CHECK(held);
    OK(lockstow_router_release_all(router));
    OK(lockstow_router_held(router, "interact", NULL, &held));
    CHECK(!held);
    OK(lockstow_router_end_frame(router));
    OK(lockstow_router_set_mode(router, LOCKSTOW_MODE_UI));
    CHECK(strcmp(tap(router, "f"), "nothing") == 0);
    FAILS(lockstow_router_set_mode(router, 3), LOCKSTOW_BAD_ARGUMENT, "mode is 3");
    OK(lockstow_router_free(router));
}
