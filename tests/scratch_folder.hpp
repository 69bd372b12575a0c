#pragma once

#include <lockstow/sim/core/detail/files/paths.hpp>
#include <lockstow/sim/core/detail/files/read_file.hpp>

#include <random>
#include <set>

namespace lockstow::test {

/// A folder that lasts for one test.
class ScratchFolder {
public:
    ScratchFolder() { std::filesystem::create_directories(folder_); }
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    [[nodiscard]] std::string path(const std::string& name) const { return generic_utf8_of(folder_ / path_of(name)); }
    [[nodiscard]] std::string read(const std::string& name) const { return *read_whole_file(path(name)); }
    /// The names in it, hidden ones too, in order and each followed by a space.
    [[nodiscard]] std::string listing() const {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
            names.insert(utf8_of(entry.path().filename()));
        }
        std::string all;
        for (const std::string& name : names) all += name + ' ';
        return all;
    }

private:
    std::filesystem::path folder_ =
        std::filesystem::temp_directory_path() / ("lockstow test " + std::to_string(std::random_device{}()));
};

}  // namespace lockstow::test
