lockstow_library(scenario DIRS . PUBLIC lockstow::sim PRIVATE lockstow_dep::fmt HEADERS rules_game.hpp)
