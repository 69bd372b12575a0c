#pragma once

#include <lockstow/cli/main.hpp>

namespace lockstow::cli {

/// For the end of a verb's summary; empty without a result.
inline std::string result_suffix(const std::optional<MatchResult>& result) {
    return result ? "; " + to_string(*result) : "";
}

/// Null without a result.
inline Json result_json(const std::optional<MatchResult>& result) {
    if (!result) return {};
    Json winners = Json::list();
    for (Player player; player.value < max_players; ++player.value) {
        if (result->has_won(player)) winners.add(player.value);
    }
    return Json::object().set("winners", std::move(winners)).set("detail", result->detail);
}

}  // namespace lockstow::cli
