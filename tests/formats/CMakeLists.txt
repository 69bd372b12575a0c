lockstow_tests(formats . lockstow::replay lockstow::sim lockstow_dep::fmt)
