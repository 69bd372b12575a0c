#pragma once

#include <lockstow/sim/core/detail/files/paths.hpp>

// What writing files safely needs from the operating system. A null `File` or `false` leaves the reason in `errno`.

namespace lockstow::detail {

/// What a path stands for, once its symbolic links are followed.
struct Destination {
    std::filesystem::path path;
    std::filesystem::file_status status;
    std::optional<int> descriptor;  ///< for a name of one of this process's own streams, such as /dev/stdout

    static Destination of(const std::string& name);

    /// Whether it is a plain file or nothing yet, and so may be made or replaced by a rename.
    [[nodiscard]] bool is_plain() const;
    /// Opens one that is not plain. A stream of this process goes on from where it stands.
    [[nodiscard]] File open_in_place() const;
};

/// Makes a file, unless anything has its name. Of two processes that try at once, one succeeds.
File create_new_file(const std::filesystem::path& path, std::filesystem::perms allowed = std::filesystem::perms::all);
/// A name beside `path` that is unlikely to be taken.
std::filesystem::path temporary_beside(const std::filesystem::path& path);

/// Makes a file in the folder of `path` that vanishes with the process, however that ends.
File create_unnamed_file(const std::filesystem::path& path, std::filesystem::perms allowed);
/// Puts the bytes of such a file under the new name `path`, and waits until the disk has them.
bool save_unnamed_file(std::FILE* file, const std::filesystem::path& path, std::filesystem::perms allowed);

}  // namespace lockstow::detail
