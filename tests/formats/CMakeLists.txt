lockstow_tests(formats . lockstow::replay lockstow::scenario lockstow_dep::fmt)
