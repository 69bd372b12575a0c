lockstow_library(core DIRS core PUBLIC lockstow_dep::cereal PRIVATE lockstow_dep::xxhash)
lockstow_library(sim DIRS rules input PUBLIC lockstow::core PRIVATE lockstow_dep::toml lockstow_dep::fmt)
