#include <lockstow/sim/input/key.hpp>

namespace lockstow::input {

std::string key_name(std::string_view text) {
    std::string name(text);
    for (char& letter : name) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return name;
}

}  // namespace lockstow::input
