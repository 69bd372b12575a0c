#include "window.hpp"

#include <SDL.h>

namespace duel {

namespace {

template <class Meaning>
struct Binding {
    Meaning meaning;
    SDL_Scancode key;
    SDL_GameControllerButton button = SDL_CONTROLLER_BUTTON_INVALID;

    [[nodiscard]] bool goes_down_in(const SDL_Event& event) const {
        if (event.type == SDL_KEYDOWN) return event.key.repeat == 0 && event.key.keysym.scancode == key;
        return event.type == SDL_CONTROLLERBUTTONDOWN && event.cbutton.button == button;
    }
};

constexpr std::array<Binding<Button>, 8> fight_bindings{{
    {Button::left, SDL_SCANCODE_LEFT, SDL_CONTROLLER_BUTTON_DPAD_LEFT},
    {Button::right, SDL_SCANCODE_RIGHT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT},
    {Button::jump, SDL_SCANCODE_UP, SDL_CONTROLLER_BUTTON_A},
    {Button::attack, SDL_SCANCODE_Z, SDL_CONTROLLER_BUTTON_X},
    {Button::guard, SDL_SCANCODE_X, SDL_CONTROLLER_BUTTON_B},
    {Button::belt_0, SDL_SCANCODE_1, SDL_CONTROLLER_BUTTON_LEFTSHOULDER},
    {Button::belt_1, SDL_SCANCODE_2, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER},
    {Button::belt_2, SDL_SCANCODE_3, SDL_CONTROLLER_BUTTON_Y},
}};

constexpr std::array<Binding<Menu>, 10> menu_bindings{{
    {Menu::quit, SDL_SCANCODE_ESCAPE},
    {Menu::confirm, SDL_SCANCODE_RETURN, SDL_CONTROLLER_BUTTON_START},
    {Menu::side, SDL_SCANCODE_TAB, SDL_CONTROLLER_BUTTON_BACK},
    {Menu::greet, SDL_SCANCODE_G},
    {Menu::back, SDL_SCANCODE_LEFT, SDL_CONTROLLER_BUTTON_DPAD_LEFT},
    {Menu::forward, SDL_SCANCODE_RIGHT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT},
    {Menu::step_back, SDL_SCANCODE_COMMA, SDL_CONTROLLER_BUTTON_LEFTSHOULDER},
    {Menu::step_forward, SDL_SCANCODE_PERIOD, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER},
    {Menu::first, SDL_SCANCODE_HOME, SDL_CONTROLLER_BUTTON_DPAD_UP},
    {Menu::last, SDL_SCANCODE_END, SDL_CONTROLLER_BUTTON_DPAD_DOWN},
}};

constexpr int stick_threshold = 12'000;

Pad held_buttons() {
    Pad pad;
    const Uint8* const keys = SDL_GetKeyboardState(nullptr);
    for (const Binding<Button>& binding : fight_bindings) {
        if (keys[binding.key] != 0) pad = pad.with(binding.meaning);
    }
    for (int index = 0; index < SDL_NumJoysticks(); ++index) {
        SDL_GameController* const gamepad = SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
        if (gamepad == nullptr) continue;
        for (const Binding<Button>& binding : fight_bindings) {
            if (SDL_GameControllerGetButton(gamepad, binding.button) != 0) pad = pad.with(binding.meaning);
        }
        const int stick = SDL_GameControllerGetAxis(gamepad, SDL_CONTROLLER_AXIS_LEFTX);
        if (std::abs(stick) > stick_threshold) pad = pad.with(stick < 0 ? Button::left : Button::right);
    }
    return pad;
}

Error no_window(const std::string& why) { return {"cannot open a window: " + why, ErrorCode::unsupported}; }

}  // namespace

std::chrono::microseconds steady_time() {
    return std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now().time_since_epoch());
}

Result<std::unique_ptr<Window>> Window::open() {
    auto self = std::make_unique<Window>();
    SDL_SetMainReady();
    // Two players on one machine cannot both have the focus.
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    if (SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER) != 0) return no_window(SDL_GetError());
    // Without a display, SDL falls back on a window that nobody can see.
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (SDL_getenv("SDL_VIDEODRIVER") == nullptr && (driver == "offscreen" || driver == "dummy")) {
        return no_window("there is no display");
    }
    const auto across = static_cast<int>(width);
    const auto down = static_cast<int>(height);
    self->window_ =
        SDL_CreateWindow("Duel", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, across, down, SDL_WINDOW_RESIZABLE);
    if (self->window_ != nullptr) self->renderer_ = SDL_CreateRenderer(self->window_, -1, SDL_RENDERER_PRESENTVSYNC);
    if (self->renderer_ == nullptr) return no_window(SDL_GetError());
    SDL_RenderSetLogicalSize(self->renderer_, across, down);
    SDL_StopTextInput();
    return self;
}

Window::~Window() {
    if (renderer_ != nullptr) SDL_DestroyRenderer(renderer_);
    if (window_ != nullptr) SDL_DestroyWindow(window_);
    SDL_Quit();
}

Controls Window::poll() {
    Controls controls;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT) controls.menu.push_back(Menu::quit);
        if (event.type == SDL_CONTROLLERDEVICEADDED) SDL_GameControllerOpen(event.cdevice.which);
        if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
            SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
        }
        for (const Binding<Button>& binding : fight_bindings) {
            if (binding.goes_down_in(event)) controls.pressed = controls.pressed.with(binding.meaning);
        }
        for (const Binding<Menu>& binding : menu_bindings) {
            if (binding.goes_down_in(event)) controls.menu.push_back(binding.meaning);
        }
    }
    controls.held = held_buttons();
    return controls;
}

void Window::fill(float x, float y, float across, float down, Colour colour) {
    if (across == 0 || down <= 0) return;
    SDL_SetRenderDrawColor(renderer_, static_cast<Uint8>(colour >> 16U), static_cast<Uint8>(colour >> 8U),
                           static_cast<Uint8>(colour), SDL_ALPHA_OPAQUE);
    const SDL_FRect box{std::min(x, x + across), y, std::abs(across), down};
    SDL_RenderFillRectF(renderer_, &box);
}

void Window::present() {
    SDL_RenderPresent(renderer_);
    // A hidden window may not wait for the display.
    if (steady_time() - presented_ < std::chrono::milliseconds(2)) SDL_Delay(2);
    presented_ = steady_time();
    SDL_SetRenderDrawColor(renderer_, 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer_);
}

}  // namespace duel
