#pragma once

#include <lockstow/cli/verb.hpp>
#include <lockstow/net/enet/enet_transport.hpp>

namespace lockstow::cli::net {

/// Something that others on the machine should not see, as they do a command line. It comes from its option, from the
/// file that `--NAME-file` names, or else from the environment.
struct Secret {
    const char* option;
    const char* file_option;
    const char* variable;

    [[nodiscard]] Option file() const;
    /// Nothing if it is given nowhere.
    [[nodiscard]] Result<std::optional<std::string>> text(const Call& call) const;
    [[nodiscard]] Result<std::optional<MatchKey>> key(const Call& call) const;
};

inline constexpr Secret match_key{"--key", "--key-file", "LOCKSTOW_KEY"};
inline constexpr Secret server_secret{"--secret", "--secret-file", "LOCKSTOW_SECRET"};
inline constexpr Secret invitation_text{"INVITATION", "--invitation-file", "LOCKSTOW_INVITATION"};

}  // namespace lockstow::cli::net
