lockstow_tests(replay . lockstow::replay)
