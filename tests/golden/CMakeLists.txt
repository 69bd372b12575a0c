if(TARGET lockstow)
    lockstow_add_goldens(goldens PROGRAM lockstow DIRS .)
endif()
