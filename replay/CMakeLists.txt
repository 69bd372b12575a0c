lockstow_library(replay DIRS . PUBLIC lockstow::core PRIVATE lockstow_dep::zstd lockstow_dep::fmt)
include(goldens.cmake)
