#include <SDL.h>
#include <boost/test/unit_test.hpp>
#include <play/window.hpp>

namespace duel {

BOOST_AUTO_TEST_CASE(a_gamepad_is_found_read_and_let_go) {
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    const std::unique_ptr<Window> window = *Window::open();
    const int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                                SDL_CONTROLLER_BUTTON_MAX, 0);
    BOOST_REQUIRE(index >= 0);
    BOOST_TEST(window->poll().held.buttons == 0);
    SDL_Joystick* const gamepad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
    BOOST_REQUIRE(gamepad != nullptr);

    // This press is over before the game looks.
    SDL_JoystickSetVirtualButton(gamepad, SDL_CONTROLLER_BUTTON_X, 1);
    SDL_PumpEvents();
    SDL_JoystickSetVirtualButton(gamepad, SDL_CONTROLLER_BUTTON_X, 0);
    SDL_JoystickSetVirtualButton(gamepad, SDL_CONTROLLER_BUTTON_B, 1);
    SDL_JoystickSetVirtualButton(gamepad, SDL_CONTROLLER_BUTTON_START, 1);
    SDL_JoystickSetVirtualAxis(gamepad, SDL_CONTROLLER_AXIS_LEFTX, -30'000);
    SDL_JoystickUpdate();
    const Controls controls = window->poll();
    BOOST_TEST(controls.pressed.buttons == Pad{}.with(Button::attack).with(Button::guard).buttons);
    BOOST_TEST(controls.held.buttons == Pad{}.with(Button::left).with(Button::guard).buttons);
    BOOST_CHECK(controls.menu == std::vector{Menu::confirm});
    BOOST_TEST(window->poll().pressed.buttons == 0);

    SDL_JoystickDetachVirtual(index);
    BOOST_TEST(window->poll().held.buttons == 0);
}

}  // namespace duel
